#!/usr/bin/env python3
"""Measures the speeds that docs/performance.md quotes, and prints each beside its target.

PyTorch, JAX and CuPy run beside it where they are installed. Without a GPU, only the CPU's rows and
those of the dumps are printed.
"""

import argparse
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chart
import cpu
import dumps
import peers

NAIVE_SHAPES = "32x4,32x8,32x16,32x32,64x4,64x8,128x2,128x4,256x1,256x2,256x4,512x1"
PARTS = ("stencils", "small", "textbook", "patterns", "cliffs", "peers", "cpu", "dumps")

Document = dict[str, Any]
Row = list[str]  # Work, measured, target, beside.


class Bench:
    def __init__(self, program: str) -> None:
        self.program = program
        self.bars: dict[str, float] = {}  # Heat at 8192² in f32, for the chart.

    def report(self, options: str) -> Document:
        output = subprocess.check_output([self.program, "bench", *options.split(), "--json"])
        report: Document = json.loads(output)
        return report


def best(report: Document, variant: str, key: str = "gcells_per_s") -> float:
    """A result that was not verified has no rate, and so cannot count."""
    own = [r for r in report["results"] if r["variant"] == variant and r["verified"]]
    return float(max(result[key] for result in own))


def row(work: str, value: float, target: float, form: str, beside: str = "") -> Row:
    missed = "" if value >= target else " (missed)"
    return [work, form.format(value) + missed, form.format(target), beside]


def stencils(bench: Bench) -> Iterator[Row]:
    for demo, scene, side, precision, target in [
        ("heat", "course", 8192, "f32", 3800),
        ("heat", "course", 8192, "f64", 1600),
        ("heat", "uniform", 11616, "f64", 2550),
        ("heat", "uniform", 11616, "f32", 4300),
        ("heat", "wind", 11616, "f64", 2160),
        ("jacobi", "sine", 8192, "f32", 3300),
        ("wave", "pulse", 8192, "f32", 1800),
    ]:
        others = ["naive", "shared", "multistep"] if scene == "course" else ["naive"]
        variants = ",".join([*others, "tuned"])
        report = bench.report(
            f"{demo} --scene {scene} --size {side} --precision {precision} --variant {variants}"
        )
        if (scene, precision) == ("course", "f32"):
            bench.bars |= {name: best(report, name) for name in [*others, "tuned"]}
        beside = "; ".join(f"{name} {best(report, name):,.0f}" for name in others)
        work = f"{demo} `{scene}` {side}², {precision}"
        yield row(work, best(report, "tuned"), target, "{:,.0f} GCell/s", beside)


def small(bench: Bench) -> Iterator[Row]:
    for work, options, target in [
        ("heat `course` 256², f64", "heat --scene course --size 256", 5),
        ("heat `course` 1024², f32", "heat --scene course --size 1024 --precision f32", 5),
        ("pulse 1024², f32", "pulse --size 1024", 200),
    ]:
        report = bench.report(f"{options} --variant naive,tuned --block {NAIVE_SHAPES}")
        tuned, naive = best(report, "tuned"), best(report, "naive")
        beside = f"{tuned:,.0f} against {naive:.3g} GCell/s"
        yield row(work, tuned / naive, target, "{:.4g}× the best naive", beside)
    for side, target in (512, 1000), (1024, 2100), (2048, 2600):
        report = bench.report(f"heat --scene course --size {side} --precision f32 --variant tuned")
        yield row(f"heat `course` {side}², f32", best(report, "tuned"), target, "{:,.0f} GCell/s")


def textbook(bench: Bench) -> Iterator[Row]:
    for work, options, target in [
        ("copy 8192²", "copy --size 8192", 0.98),
        ("saxpy 2²⁶", "saxpy --size 67108864", 0.98),
        ("transpose 8192²", "transpose --size 8192", 0.95),
    ]:
        report = bench.report(f"{options} --variant tuned")
        rate, copy = best(report, "tuned", "gb_per_s"), report["copy_gb_per_s"]
        yield row(work, rate / copy, target, "{:.1%} of a copy", f"{rate:,.0f} of {copy:,.0f} GB/s")
    report = bench.report("matmul --size 4096 --variant tuned")
    rate = best(report, "tuned", "gflop_per_s") / 1000
    if not report["results"][-1]["verified"]:
        yield ["matmul 4096², f32", f"{rate:.1f} TFLOP/s", "88% of cuBLAS", "it is not installed"]
        return
    library = best(report, "cublas", "gflop_per_s") / 1000
    beside = f"{rate:.1f} of {library:.1f} TFLOP/s"
    yield row("matmul 4096², f32", rate / library, 0.88, "{:.1%} of cuBLAS", beside)


def patterns(bench: Bench) -> Iterator[Row]:
    """Each row is at a round size. The rate beside it is at an odd one."""
    for work, target in [
        ("reduce", 0.99),
        ("scan", 1),
        ("histogram --scene even", 1.3),
        ("histogram --scene skewed", 1.05),
    ]:
        report = bench.report(f"{work} --size {1 << 28} --variant tuned")
        rate, library = best(report, "tuned", "gb_per_s"), best(report, "cub", "gb_per_s")
        odd = bench.report(f"{work} --size {(1 << 28) - 57} --variant tuned")
        beside = f"{rate:,.0f} of {library:,.0f} GB/s; odd {best(odd, 'tuned', 'gb_per_s'):,.0f}"
        yield row(
            f"{work.replace(' --scene', ',')} 2²⁸", rate / library, target, "{:.1%} of CUB", beside
        )
    report = bench.report("blur --size 8192,8191x8193 --variant tuned")
    rate, odd_rate = (result["gb_per_s"] for result in report["results"][:2])
    beside = f"{rate:,.0f} GB/s; odd {odd_rate:,.0f}"
    yield row("blur 8192²", rate / report["copy_gb_per_s"], 0.75, "{:.1%} of a copy", beside)
    report = bench.report("streams")
    names = ("pageable", "pinned", "overlapped")
    beside = "; ".join(f"{name} {best(report, name, 'median_us'):,.0f} µs" for name in names)
    gain = best(report, "overlapped") / best(report, "pinned")
    yield row("streams, overlapped", gain, 2.1, "{:.2f}× pinned", beside)


def cliffs(bench: Bench) -> Iterator[Row]:
    for work in ("heat", "heat --precision f64", "jacobi", "wave", "transpose"):
        sides = (2048, 4096, 8192)
        sizes = ",".join(f"{side},{side - 1}x{side + 1}" for side in sides)
        results = bench.report(f"{work} --variant tuned --size {sizes}")["results"]
        rates = [result["gcells_per_s"] for result in results]
        worst = min(odd / even for even, odd in zip(rates[::2], rates[1::2], strict=True))
        beside = "; ".join(
            f"{side}²: {rates[2 * i]:,.0f} and {rates[2 * i + 1]:,.0f}"
            for i, side in enumerate(sides)
        )
        name = work.replace(" --precision", ",")
        yield row(f"{name}, odd sizes", worst, 0.85, "{:.0%} of the round size", beside)
    for kib in 64, 99:
        rate = best(bench.report(f"heat --variant tuned --max-shared {kib}"), "tuned")
        yield row(f"heat 8192², f32, in {kib} KiB of shared memory", rate, 2200, "{:,.0f} GCell/s")


def peer_rows(bench: Bench) -> Iterator[Row]:
    for work, name, value, unit in peers.measure():
        if work == peers.HEAT:
            bench.bars[name] = value
        yield [f"{name}: {work}", f"{value:,.0f} {unit}", "", ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="build/kernelglass")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--chart", type=Path, help="also draw heat at 8192² into this SVG file")
    arguments = parser.parse_args()
    bench = Bench(arguments.program)
    device = bench.report("heat --size 64")["device"]
    print(f"{device['name']}\n\n| Work | Measured | Target | Beside |\n| --- | --- | --- | --- |")
    on_gpu = device["kind"] == "cuda"
    on_card = [stencils, small, textbook, patterns, cliffs, peer_rows]
    for part, rows in zip(PARTS, on_card, strict=False):
        for cells in rows(bench) if on_gpu and part in arguments.only else []:
            print(f"| {' | '.join(cells)} |", flush=True)
    for part, measure in ("cpu", cpu.rows), ("dumps", dumps.rows):
        for cells in measure(bench.program) if part in arguments.only else []:
            print(f"| {' | '.join(cells)} |", flush=True)
    if arguments.chart and bench.bars:
        title = f"Heat at 8192², f32, in GCell/s ({device['name']})"
        arguments.chart.write_text(chart.bars(title, bench.bars), encoding="utf-8")


if __name__ == "__main__":
    main()
