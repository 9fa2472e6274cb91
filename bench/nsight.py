#!/usr/bin/env python3
"""Checks `explain` and `bench` against Nsight Compute's counters, and prints a Markdown table.

Usage: bench/nsight.py [path to kernelglass] [demo ...]. It needs `ncu`, and the right to read the
GPU's counters. It works in f32, and exits with 1 if a figure is out of bounds.
"""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
from typing import Any

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else "build/kernelglass"
SHAPES = "4x4,8x8,10x10,16x16,32x1,32x8,32x32,33x7,128x2,1024x1,2x64,1x256,24x32,3x50"
TOLERANCE = {"occupancy": 1e-3, "loads": 0.05, "stores": 0.05, "ways": 0.05, "time": 0.03}

DURATION = "gpu__time_duration.sum"
OCCUPANCY = "sm__maximum_warps_per_active_cycle_pct"
INSTRUCTIONS = "smsp__inst_executed.sum"
SECTORS = "l1tex__t_sectors_pipe_lsu_mem_global_op_{}.sum"
REQUESTS = "l1tex__t_requests_pipe_lsu_mem_global_op_{}.sum"
# The hardware's own conflict counters also count turns lost to other traffic in L1. These two are
# from instrumented code, and count only what the addresses cause.
TURNS = "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_{}.sum"
SHARED = "smsp__sass_inst_executed_op_shared_{}.sum"
COUNTERS = [OCCUPANCY, INSTRUCTIONS] + [
    name.format(kind) for name in (SECTORS, REQUESTS, TURNS, SHARED) for kind in ("ld", "st")
]

Launches = dict[tuple[str, str], list[dict[str, float]]]


def ask(*arguments: str) -> Any:
    return json.loads(subprocess.check_output([PROGRAM, *arguments, "--json"]))


def profile(demo: str, bench: list[str], metrics: list[str], launches: str) -> Launches:
    """The counters of the launches that `bench` makes to verify each kernel and shape."""
    with tempfile.NamedTemporaryFile("r") as log:
        subprocess.run(
            ["ncu", "--clock-control=none", "--cache-control=none", "--nvtx"]
            + ["--nvtx-include=verify/", f"--kernel-id=::regex:{demo}_(naive|shared):{launches}"]
            + ["--metrics", ",".join(metrics), "--csv", "--page=raw", "--print-units=base"]
            + ["--log-file", log.name, PROGRAM, *bench],
            stdout=subprocess.DEVNULL,
            check=True,
        )
        rows = list(csv.DictReader(line for line in log if line.startswith('"')))
    found: Launches = {}
    for row in rows[1:]:  # The first holds the units.
        variant = "naive" if "naive" in row["Kernel Name"] else "shared"
        shape = "x".join(row["Block Size"].strip("()").split(", ")[:2])
        values = {name: float(row[name].replace(",", "")) for name in metrics}
        found.setdefault((variant, shape), []).append(values)
    return found


def ratio(above: float, below: float, otherwise: float) -> float:
    return above / below if below else otherwise


def counted(counters: dict[str, float], times: list[dict[str, float]]) -> dict[str, float]:
    def sectors(kind: str) -> float:
        return ratio(counters[SECTORS.format(kind)], counters[REQUESTS.format(kind)], 0)

    def ways(kind: str) -> float:
        return ratio(counters[TURNS.format(kind)], counters[SHARED.format(kind)], 1)

    return {
        "occupancy": counters[OCCUPANCY],
        "loads": sectors("ld"),
        "stores": sectors("st"),
        "ways": max(ways("ld"), ways("st")),
        "time": statistics.median(launch[DURATION] for launch in times) / 1000,
    }


def check_demo(demo: str, worst: dict[str, float]) -> None:
    common = [demo, "--precision", "f32"]
    bench = ["bench", *common, "--variant", "naive,shared", "--block", SHAPES]
    report = ask(*bench)
    times = profile(demo, bench, [DURATION], "")
    # Verification takes three steps of a demo that iterates; the counters need only the first.
    each = len(next(iter(times.values())))
    firsts = "|".join(str(1 + i * each) for i in range(len(SHAPES.split(","))))
    counters = profile(demo, bench, COUNTERS, f"^({firsts})$")
    for result in report["results"]:
        variant, shape = key = result["variant"], "x".join(map(str, result["block"]))
        architecture = report["device"]["architecture"]
        model = ask(
            "explain", *common, "--variant", variant, "--block", shape, "--arch", architecture
        )
        ours = {
            "occupancy": 100 * model["occupancy"],
            "loads": model["load_sectors_per_request"],
            "stores": model["store_sectors_per_request"],
            "ways": model["bank_conflict_ways"],
            "time": result["median_us"],
        }
        theirs = counted(counters[key][0], times[key])
        cells = []
        for name, value in ours.items():
            error = abs(ratio(value - theirs[name], theirs[name], value))
            if name != "time" or theirs[name] > 100:
                worst[name] = max(worst[name], error)
            digits = 0 if name in ("occupancy", "time") else 2
            mark = " **!**" if error > TOLERANCE[name] else ""
            cells.append(f"{value:.{digits}f} / {theirs[name]:.{digits}f}{mark}")
        warps = model["grid"][0] * model["grid"][1] * model["warps_per_block"]
        instructions = counters[key][0][INSTRUCTIONS] / warps
        print(
            f"| {demo} {variant} | {shape} | {' | '.join(cells)} | {instructions:.0f} |", flush=True
        )


def main() -> None:
    print(
        "| Kernel | Block | Occupancy, % | Load sectors | Store sectors | Bank ways | µs |", end=""
    )
    print(" Instructions per warp |\n" + "| --- " * 8 + "|")
    worst = dict.fromkeys(TOLERANCE, 0.0)
    for demo in sys.argv[2:] or ("heat", "jacobi", "pulse"):
        check_demo(demo, worst)
    print(
        "\nLargest differences:", ", ".join(f"{name} {100 * e:.1f}%" for name, e in worst.items())
    )
    sys.exit(any(worst[name] > TOLERANCE[name] for name in worst))


if __name__ == "__main__":
    main()
