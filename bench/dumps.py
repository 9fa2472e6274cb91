#!/usr/bin/env python3
"""Measures how fast a headless run saves its frames, and in how much memory.

Usage: bench/dumps.py [path to kernelglass]. Frames go to TMPDIR, and are removed.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

PICTURES = "--size 1024 --steps-per-frame 32 --format png"
SMALL_FRAMES = "--size 64 --steps-per-frame 1 --format png"
EXERCISE = "--scene course --size 256 --precision f64 --steps 100000 --steps-per-frame 1000"
EXERCISE_RUNS = 3
WATCH_SECONDS = 0.005


class Run(NamedTuple):
    record: dict[str, Any]
    process_seconds: float
    peak_mib: float
    saved_bytes: int


def peak_resident_mib(pid: int) -> float:
    """The figure from wait4 would not do: it is never below this script's own."""
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return 0
    sizes = [int(line.split()[1]) for line in lines if line.startswith(("VmHWM:", "VmRSS:"))]
    return max(sizes, default=0) / 1024


def run_heat(program: str, options: str) -> Run:
    with tempfile.TemporaryDirectory(prefix="kernelglass-dumps-") as folder:
        command = [program, "heat", "--headless", *options.split(), "--out", folder]
        peak, start = 0.0, time.perf_counter()
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None:
                peak = max(peak, peak_resident_mib(process.pid))
                time.sleep(WATCH_SECONDS)
            seconds = time.perf_counter() - start
            if process.returncode != 0:
                raise RuntimeError(f"{' '.join(command)}: {process.communicate()[1]}")
        record = json.loads(Path(folder, "run.json").read_text())
        return Run(record, seconds, peak, sum(file.stat().st_size for file in os.scandir(folder)))


def picture_row(program: str) -> list[str]:
    cores = len(os.sched_getaffinity(0))
    run = run_heat(program, f"{PICTURES} --steps {32 * min(40 * cores, 1000)}")
    frames = len(run.record["frames"])
    return [
        f"PNG frames of heat at 1024², {cores} cores",
        f"{frames / run.record['wall_seconds']:,.0f} a second",
        "200 on 16 cores",
        f"{frames} frames of {run.saved_bytes / frames / 1e3:.0f} kB, "
        f"computed on {run.record['device']['name']}",
    ]


def memory_row(program: str) -> list[str]:
    few, many = (
        run_heat(program, f"{SMALL_FRAMES} --steps {frames - 1}").peak_mib
        for frames in (1_000, 10_000)
    )
    return [
        "Peak resident memory over 10,000 frames at 64²",
        f"{many:.1f} MiB",
        "flat",
        f"{few:.1f} MiB over 1,000 frames",
    ]


def exercise_row(program: str) -> list[str]:
    runs = [run_heat(program, f"{EXERCISE} --format bin") for _ in range(EXERCISE_RUNS)]
    seconds = statistics.median(r.record["setup_seconds"] + r.record["wall_seconds"] for r in runs)
    setup = statistics.median(run.record["setup_seconds"] for run in runs)
    process = statistics.median(run.process_seconds for run in runs)
    return [
        "The heat exercise with its 101 files, after the device has opened",
        f"{seconds:.3f} s",
        "under 0.3 s",
        f"{setup:.3f} s of it set-up; the whole process {process:.2f} s",
    ]


def rows(program: str) -> list[list[str]]:
    """Each is [work, measured, target, beside]."""
    return [picture_row(program), memory_row(program), exercise_row(program)]


def main() -> None:
    print("| Work | Measured | Target | Beside |\n| --- | --- | --- | --- |")
    for row in rows(sys.argv[1] if len(sys.argv) > 1 else "build/kernelglass"):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
