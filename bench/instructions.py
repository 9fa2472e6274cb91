#!/usr/bin/env python3
"""Prints the issue slots that each variant's descriptor should hold, as Nsight Compute counts them.

Usage: bench/instructions.py [path to kernelglass]. Run it on an sm_90 card after changing a kernel.
"""

import csv
import json
import subprocess
import sys
import tempfile

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else "build/kernelglass"
ALL, F64 = "smsp__inst_executed.sum", "smsp__inst_executed_pipe_fp64.sum"
F32_OPERATIONS = {
    f"smsp__sass_thread_inst_executed_op_{kind}_pred_on.sum": weight
    for kind, weight in (("fadd", 1), ("fmul", 1), ("ffma", 2))
}
# The size, and the turns of the plain kernels' inner loop.
WORK = {"heat": (8192, 1), "jacobi": (8192, 1), "pulse": (1024, 256)}


def variant_of(kernel: str) -> str:
    return next((variant for variant in ("naive", "shared") if variant in kernel), "tuned")


def count(demo: str, precision: str) -> None:
    size, repeats = WORK[demo]
    metrics = [ALL, F64, *F32_OPERATIONS]
    with tempfile.NamedTemporaryFile("r") as log:
        output = subprocess.check_output(
            ["ncu", "--clock-control=none", "--nvtx", "--nvtx-include=verify/", "--csv"]
            + [f"--kernel-id=::regex:{demo}_|pipeline:1", "--metrics", ",".join(metrics)]
            + ["--page=raw", "--print-units=base", "--log-file", log.name, PROGRAM]
            + ["bench", demo, "--size", str(size), "--precision", precision, "--json"]
        )
        rows = list(csv.DictReader(line for line in log if line.startswith('"')))[1:]
    for result in json.loads(output)["results"]:
        own = [row for row in rows if variant_of(row["Kernel Name"]) == result["variant"]]
        total = {name: sum(float(row[name].replace(",", "")) for row in own) for name in metrics}
        work = size * size * result["steps_per_pass"] * (1 if result["own_shape"] else repeats)
        explain = [PROGRAM, "explain", demo, "--variant", result["variant"], "--arch", "sm_90"]
        explain += ["--precision", precision, "--size", str(size), "--json"]
        work *= json.loads(subprocess.check_output(explain))["overlap"]
        # An f64 instruction keeps its half-width pipe for two cycles.
        slots = 32 * max(total[ALL], 2 * total[F64]) / work
        operations = sum(weight * total[name] for name, weight in F32_OPERATIONS.items()) / work
        kernel = f"{demo} {result['variant']} {precision}"
        print(f"{kernel}: {slots:.1f} slots, {operations:.1f} f32 operations")


if __name__ == "__main__":
    for name in WORK:
        count(name, "f32")
        count(name, "f64")
