"""The same work in the libraries that a user might pick instead, where they are installed.

Their heat step has a coefficient per cell, as ours does, but a fixed ring round the field instead
of a mirror, which spares them the edges. Each is checked against NumPy before it is timed.
"""

import importlib
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

SIDE, STEPS, CHECKED = 8192, 20, 200
HEAT = f"heat {SIDE}², f32"

Figure = tuple[str, str, float, str]  # Work, peer, value, unit.


def stepped_inside(u: Any, k: Any) -> Any:
    centre = u[1:-1, 1:-1]
    around = (u[1:-1, :-2] + u[:-2, 1:-1]) + (u[1:-1, 2:] + u[2:, 1:-1])
    return centre + k * (around - 4 * centre)


def median_seconds(run: Callable[[], object], wait: Callable[[], object]) -> float:
    times = []
    for _ in range(6):
        start = time.perf_counter()
        run()
        wait()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


class Plate:
    def __init__(self) -> None:
        self.np = np = importlib.import_module("numpy")
        random = np.random.default_rng(1)
        self.u = np.pad(1 + random.random((SIDE, SIDE), dtype="f4"), 1)
        self.k = random.random((SIDE, SIDE), dtype="f4") / 4
        corner = self.u[: CHECKED + 2, : CHECKED + 2]
        for _ in range(STEPS):
            corner = np.pad(stepped_inside(corner, self.k[:CHECKED, :CHECKED]), 1)
        self.corner = corner[: CHECKED // 2, : CHECKED // 2]

    def rate(self, name: str, run: Callable[[], Any], wait: Callable[[], object]) -> Figure:
        """`run` takes STEPS steps from the start, and returns the field."""
        corner = self.np.array(run()[: CHECKED // 2, : CHECKED // 2].tolist())
        self.np.testing.assert_allclose(corner, self.corner, atol=1e-5, equal_nan=False)
        return HEAT, name, SIDE * SIDE * STEPS / median_seconds(run, wait) / 1e9, "GCell/s"


def with_torch(torch: Any, plate: Plate) -> Iterator[Figure]:
    u, k = torch.from_numpy(plate.u).cuda(), torch.from_numpy(plate.k).cuda()

    def step(field: Any) -> Any:
        return torch.nn.functional.pad(stepped_inside(field, k), (1, 1, 1, 1))

    for name, function in ("PyTorch", step), ("torch.compile", torch.compile(step)):

        def run(function: Any = function) -> Any:
            field = u
            for _ in range(STEPS):
                field = function(field)
            return field

        yield plate.rate(name, run, torch.cuda.synchronize)
    turned = torch.empty_like(k)
    seconds = median_seconds(
        lambda: [turned.copy_(k.t()) for _ in range(STEPS)], torch.cuda.synchronize
    )
    yield f"transpose {SIDE}²", "PyTorch", 8 * SIDE * SIDE * STEPS / seconds / 1e9, "GB/s"


def with_jax(jax: Any, plate: Plate) -> Iterator[Figure]:
    u, k = jax.device_put(plate.u), jax.device_put(plate.k)

    def steps(start: Any, factors: Any) -> Any:
        def step(_: int, field: Any) -> Any:
            return jax.numpy.pad(stepped_inside(field, factors), 1)

        return jax.lax.fori_loop(0, STEPS, step, start, unroll=2)

    compiled = jax.jit(steps)
    if jax.default_backend() == "gpu":
        yield plate.rate("JAX", lambda: compiled(u, k).block_until_ready(), lambda: None)


def with_cupy(cupy: Any, plate: Plate) -> Iterator[Figure]:
    u, k = cupy.asarray(plate.u), cupy.asarray(plate.k)
    spares = [cupy.zeros_like(u), cupy.zeros_like(u)]
    update = cupy.ElementwiseKernel(
        "T centre, T west, T north, T east, T south, T k",
        "T next",
        "next = centre + k * ((west + north) + (east + south) - 4 * centre)",
    )

    def run() -> Any:
        now = u
        for step in range(STEPS):
            neighbours = now[1:-1, :-2], now[:-2, 1:-1], now[1:-1, 2:], now[2:, 1:-1]
            update(now[1:-1, 1:-1], *neighbours, k, spares[step % 2][1:-1, 1:-1])
            now = spares[step % 2]
        return now

    yield plate.rate("CuPy", run, cupy.cuda.Device().synchronize)


def measure() -> Iterator[Figure]:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # JAX would take most of the card.
    plate = None
    for name, figures in ("torch", with_torch), ("jax", with_jax), ("cupy", with_cupy):
        try:
            library = importlib.import_module(name)
        except ImportError:
            print(f"{name} is not installed, so it is left out.", file=sys.stderr)
            continue
        plate = plate or Plate()
        yield from figures(library, plate)
