#!/usr/bin/env python3
"""Prints the issue slots that each variant's descriptor should hold, as Nsight Compute counts them.

Usage: bench/instructions.py [path to kernelglass] [DEMO...]
Run it on an sm_90 card after changing a kernel.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from typing import Any

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else "build/kernelglass"
ALL, F64 = "smsp__inst_executed.sum", "smsp__inst_executed_pipe_fp64.sum"
F32_OPERATIONS = {
    f"smsp__sass_thread_inst_executed_op_{kind}_pred_on.sum": weight
    for kind, weight in (("fadd", 1), ("fmul", 1), ("ffma", 2))
}
SKIPS_REPEATS = {("pulse", "tuned")}


def ask(*arguments: str) -> Any:
    return json.loads(subprocess.check_output([PROGRAM, *arguments, "--json"]))


def variant_of(demo: str, kernel: str) -> str:
    """Each file has a namespace of its own, but Nsight leaves that out for a lone kernel."""
    found = re.search(rf"\b{demo}_([a-z]+)(_f\d\d|\()", kernel)
    return found[1] if found else "tuned"


def count(demo: str, precision: list[str]) -> None:
    metrics = [ALL, F64, *F32_OPERATIONS]
    with tempfile.NamedTemporaryFile("r") as log:
        output = subprocess.check_output(
            ["ncu", "--clock-control=none", "--nvtx", "--nvtx-include=verify/", "--csv"]
            + ["--kernel-name-base=demangled", "--print-kernel-base=demangled"]
            + [f"--kernel-id=::regex:cuda_{demo}_f:1", "--metrics", ",".join(metrics)]
            + ["--page=raw", "--print-units=base", "--log-file", log.name, PROGRAM]
            + ["bench", demo, *precision, "--json"]
        )
        rows = list(csv.DictReader(line for line in log if line.startswith('"')))[1:]
    for result in json.loads(output)["results"]:
        variant = result["variant"]
        own = [row for row in rows if variant_of(demo, row["Kernel Name"]) == variant]
        if not own:
            continue
        total = {name: sum(float(row[name].replace(",", "")) for row in own) for name in metrics}
        model = ask("explain", demo, "--variant", variant, "--arch", "sm_90", *precision)
        work = model["cells"] * model["steps_per_pass"] * model["overlap"]
        work *= 1 if (demo, variant) in SKIPS_REPEATS else model["repeats"]
        # An f64 instruction keeps its half-width pipe for two cycles.
        slots = 32 * max(total[ALL], 2 * total[F64]) / work
        operations = sum(weight * total[name] for name, weight in F32_OPERATIONS.items()) / work
        kernel = f"{demo} {variant} {model['settings']['precision']}"
        print(f"{kernel}: {slots:.1f} slots, {operations:.1f} f32 operations", flush=True)


if __name__ == "__main__":
    for entry in ask("list")["demos"]:
        if entry["name"] in sys.argv[2:] or not sys.argv[2:]:
            count(entry["name"], [])
            if not entry["integers"]:
                count(entry["name"], ["--precision", "f64"])
