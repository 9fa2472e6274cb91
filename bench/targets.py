#!/usr/bin/env python3
"""Prints the speeds that docs/performance.md quotes, measured on this machine.

Usage: bench/targets.py [path to kernelglass]. The window rows need a display.
"""

import json
import os
import subprocess
import sys
import time
from typing import Any

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else "build/kernelglass"
SHAPES = "32x8,64x4,128x2,256x1"
WINDOW_SECONDS = 5

Document = dict[str, Any]


def bench(options: str) -> Document:
    output = subprocess.check_output([PROGRAM, "bench", *options.split(), "--json"])
    report: Document = json.loads(output)
    return report


def print_kernels(title: str, report: Document) -> None:
    timed = [result for result in report["results"] if result["verified"]]
    for variant in dict.fromkeys(result["variant"] for result in timed):
        best = min((r for r in timed if r["variant"] == variant), key=lambda r: r["median_us"])
        size, block = ("x".join(map(str, best[key] or "-")) for key in ("size", "block"))
        print(
            f"| {title} | {size} | {variant} | {block} | {best['median_us']:.2f} "
            f"| {best['spread_percent']:.1f}% | {best['gcells_per_s']:.4g} |"
        )


def print_window(demo: str, size: str) -> None:
    command = [PROGRAM, demo, "--window", size, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as window:
        time.sleep(WINDOW_SECONDS)
        window.terminate()
        facts = json.loads(window.communicate()[0])["window"]
    times = facts["frame_times"]
    overhead = " / ".join(f"{times['overhead_ms'][key]:.2f}" for key in ("mean", "p95", "p99"))
    phases = ", ".join(f"{name} {ms:.2f}" for name, ms in times["mean_ms"].items())
    print(
        f"| {demo} | {size} | {facts['path']} | {times['frames_per_second']:.0f} "
        f"| {overhead} | {phases} |"
    )


def main() -> None:
    probe = bench("heat --size 64")
    on_gpu = probe["device"]["kind"] == "cuda"
    print(f"{probe['device']['name']}: a copy moves {probe['copy_gb_per_s']:.0f} GB/s\n")
    print("| Work | Size | Variant | Best block | us per step | Spread | GCell/s |")
    for work in ("heat --scene course", "jacobi --scene sine", "pulse"):
        for precision in ("f32", "f64"):
            blocks = f"--block {SHAPES}" if on_gpu else ""
            print_kernels(f"{work} {precision}", bench(f"{work} --precision {precision} {blocks}"))
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        print("\n| Demo | Window | Path | fps | Overhead, ms: mean / p95 / p99 | Mean ms |")
        for demo in ("heat", "jacobi", "pulse"):
            print_window(demo, "1920x1080" if on_gpu else "1280x720")


if __name__ == "__main__":
    main()
