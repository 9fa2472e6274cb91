#!/usr/bin/env python3
"""Records the sweeps that ship in assets/sweeps. Run it on an H100 after changing a kernel.

Usage: bench/record_sweeps.py [path to kernelglass] [folder]
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

PROGRAM = sys.argv[1] if len(sys.argv) > 1 else "build/kernelglass"
FOLDER = Path(sys.argv[2] if len(sys.argv) > 2 else "assets/sweeps")


def ask(*arguments: str) -> Any:
    output = subprocess.check_output([PROGRAM, *arguments, "--json"])
    return json.loads(output, parse_float=lambda text: float(f"{float(text):.6g}"))


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for demo in ask("list")["demos"]:
        variants = ",".join(variant["name"] for variant in demo["variants"])
        for precision in ("f32", "f64"):
            sweep = ask("sweep", demo["name"], "--variant", variants, "--precision", precision)
            if "H100" not in sweep["device"]["name"]:
                sys.exit(f"These are shown as an H100's, and this is {sweep['device']['name']}.")
            # One line per result keeps the files small, and their changes readable.
            rows = ",\n".join(json.dumps(r, separators=(",", ":")) for r in sweep.pop("results"))
            text = f'{json.dumps(sweep)[:-1]}, "results": [\n{rows}\n]}}\n'
            (FOLDER / f"h100-{demo['name']}-{precision}.json").write_text(text)


if __name__ == "__main__":
    main()
