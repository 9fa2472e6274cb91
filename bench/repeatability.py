#!/usr/bin/env python3
"""Checks that two sweeps agree, and that the window's overlay agrees with `bench`.

Usage: bench/repeatability.py [path to kernelglass]. The second part needs a display.
"""

import json
import os
import subprocess
import sys
import time
from typing import Any

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else "build/kernelglass"
LAUNCHES = [
    "heat --size 1024 --variant naive --block 32x8",
    "heat --size 1024 --variant tuned",
    "heat --size 8192 --variant shared --block 8x8",
    "heat --size 8192 --variant tuned",
    "jacobi --size 256 --variant naive --block 32x8",
    "pulse --size 1024 --variant naive --block 32x8",
    "pulse --size 1024 --variant tuned",
]


def ask(line: str) -> Any:
    return json.loads(subprocess.check_output([PROGRAM, *line.split(), "--json"]))


def compare_sweeps(demo: str) -> None:
    start = time.monotonic()
    first, second = (ask(f"sweep {demo}")["results"] for _ in range(2))
    seconds = (time.monotonic() - start) / 2
    worst = max(
        abs(a["median_us"] / b["median_us"] - 1) for a, b in zip(first, second, strict=True)
    )
    print(f"sweep {demo}: {seconds:.1f} s each; {len(first)} results within {100 * worst:.1f}%")


def compare_overlay(launch: str) -> None:
    bench = ask(f"bench {launch}")["results"][0]["median_us"]
    # About a second and a half of frames; the pulse plays 60 steps a second.
    steps = 130 if launch.startswith("pulse") else int(1e6 / bench)
    overlay = ask(f"{launch} --steps {steps}")["window"]["median_us"]
    print(f"{launch}: overlay {overlay:.4g} us, bench {bench:.4g} us ({overlay / bench - 1:+.1%})")


if __name__ == "__main__":
    for name in ("heat", "pulse"):
        compare_sweeps(name)
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        for options in LAUNCHES:
            compare_overlay(options)
