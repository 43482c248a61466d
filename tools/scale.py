"""Measures large models' memory and CPU time, and prints the table of docs/programmers/performance.md.

usage: scale.py ROOMWALK FOLDER
FOLDER holds pairs of models, KIND-COUNT.glb, of which one has ten times the count of the other.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def measure(roomwalk: str, command: str, model: Path) -> tuple[float, float]:
    """CPU seconds and peak MiB, with nothing in the cache."""
    with tempfile.TemporaryDirectory() as scratch:
        output = ["-o", f"{scratch}/shot.png"] if command == "shot" else []
        environment = os.environ | {"ROOMWALK_CACHE": scratch}
        process = subprocess.Popen(
            [roomwalk, command, model, "--fresh", *output], env=environment, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command} failed on {model}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


if __name__ == "__main__":
    print("| Model | Command | Peak MiB | CPU s | A tenth of it, CPU s | Ratio |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    for large in sorted(Path(sys.argv[2]).glob("*-*0.glb")):
        small = large.with_name(large.name.replace("0.glb", ".glb"))
        for name in ("info", "shot") if small.exists() else ():
            (seconds, mib), (fewer, _) = (measure(sys.argv[1], name, path) for path in (large, small))
            cells = [f"`{large.stem}`", f"`{name}`", f"{mib:,.0f}", f"{seconds:.1f}", f"{fewer:.2f}"]
            print("|", " | ".join(cells), f"| {seconds / fewer:.1f} |", flush=True)
