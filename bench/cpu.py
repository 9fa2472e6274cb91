#!/usr/bin/env python3
"""Times the CPU path of heat beside a plain loop, on one thread and on all of them.

Usage: bench/cpu.py [path to kernelglass]. CC names the compiler of the plain loop. The target is
for two cores, so on a larger machine run it under `taskset -c 0,1`.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("plain_heat.c")
C_TYPES = {"f32": "float", "f64": "double"}
SIDE = 4096
PLAIN_STEPS = 22
ROUNDS = 5
TARGET_RATIO = 6


def build_plain(binary: Path, precision: str, *flags: str) -> Path:
    compiler = shlex.split(os.environ.get("CC", "cc"))
    real = f"-DREAL={C_TYPES[precision]}"
    subprocess.check_call([*compiler, "-O2", real, *flags, str(SOURCE), "-o", str(binary), "-lm"])
    return binary


def plain_rate(binary: Path) -> float:
    return float(subprocess.check_output([str(binary), str(SIDE), str(PLAIN_STEPS)]).split()[0])


def program_rate(program: str, precision: str) -> tuple[float, int]:
    """GCell/s, and the threads that reached it."""
    options = f"heat --scene course --size {SIDE} --device cpu --precision {precision} --json"
    report = json.loads(subprocess.check_output([program, "bench", *options.split()]))
    (result,) = report["results"]
    if not result["verified"]:
        raise RuntimeError(f"the CPU path gave a wrong answer in {precision}")
    return result["gcells_per_s"], report["device"]["threads"]


def describe_ratios(rates: list[float], baselines: list[float]) -> str:
    ratios = [rate / baseline for rate, baseline in zip(rates, baselines, strict=True)]
    return f"{statistics.median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f})"


def row(program: str, precision: str, folder: Path) -> list[str]:
    serial = build_plain(folder / "serial", precision)
    threaded = build_plain(folder / "threaded", precision, "-fopenmp")
    rates, serial_rates, threaded_rates = [], [], []
    # The three take turns, and each ratio is within one round, so that drift treats them alike.
    for _ in range(ROUNDS):
        rate, threads = program_rate(program, precision)
        rates.append(rate)
        serial_rates.append(plain_rate(serial))
        threaded_rates.append(plain_rate(threaded))
    return [
        f"heat `course` {SIDE}², {precision}, {threads} CPU threads",
        f"{statistics.median(rates):.1f} GCell/s, {describe_ratios(rates, serial_rates)}",
        f"{TARGET_RATIO} times a plain loop",
        f"plain `-O2` loop {statistics.median(serial_rates):.2f}; "
        f"with OpenMP {statistics.median(threaded_rates):.2f}, "
        f"beaten {describe_ratios(rates, threaded_rates)}",
    ]


def rows(program: str) -> list[list[str]]:
    """For each precision: the work, what was measured, the target, and what ran beside it."""
    with tempfile.TemporaryDirectory() as folder:
        return [row(program, precision, Path(folder)) for precision in C_TYPES]


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "build/kernelglass"
    load = os.getloadavg()[0]
    print("| Work | Measured | Target | Beside |\n| --- | --- | --- | --- |")
    for cells in rows(program):
        print(f"| {' | '.join(cells)} |")
    print(f"\nMedians of {ROUNDS} rounds, with the range of the ratios.")
    print(f"The load was {load:.1f} before and {os.getloadavg()[0]:.1f} after.")


if __name__ == "__main__":
    main()
