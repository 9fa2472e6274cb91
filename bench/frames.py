#!/usr/bin/env python3
"""Prints the frame times that docs/performance.md quotes, measured on this machine.

Usage: bench/frames.py [path to kernelglass]. It needs a display.
"""

import json
import subprocess
import sys
import time

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else "build/kernelglass"
WINDOW_SECONDS = 5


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
    probe = [PROGRAM, "heat", "--headless", "--steps", "0", "--json"]
    on_gpu = json.loads(subprocess.check_output(probe))["device"]["kind"] == "cuda"
    print("| Demo | Window | Path | fps | Overhead, ms: mean / p95 / p99 | Mean ms |")
    for demo in ("heat", "jacobi", "pulse"):
        print_window(demo, "1920x1080" if on_gpu else "1280x720")


if __name__ == "__main__":
    main()
