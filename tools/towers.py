"""Opens two generated towers, beside web-ifc, and prints the figures of docs/programmers/performance.md.

usage: scripts/rig desktop python3 tools/towers.py ROOMWALK SMALL.ifc LARGE.ifc [PEER...]
PEER is a command that builds all of a file's triangles, such as `node web-ifc.cjs`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 3
PATIENCE_S = 180


def measured(*words: str) -> tuple[float, float]:
    """Gives a command's seconds, and its peak memory in MiB."""
    began = time.monotonic()
    _, status, usage = os.wait4(subprocess.Popen(words, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{words} failed")
    return time.monotonic() - began, usage.ru_maxrss / 1024


def until_walked(roomwalk: str, model: str, trace: Path) -> tuple[float, float]:
    """Gives the seconds until the window shows the model, and until it has all of it."""
    trace.write_text("")
    began, times = time.monotonic(), list[float]()
    with subprocess.Popen([roomwalk, model, "--trace", trace]) as window, trace.open() as lines:
        line = ""
        while len(times) < 2 and time.monotonic() < began + PATIENCE_S and window.poll() is None:
            line += lines.readline()
            if not line.endswith("\n"):
                time.sleep(0.02)
                continue
            frame, line = json.loads(line), ""
            if frame["scene"] == Path(model).name and (not times or not frame["partial"]):
                times.append(time.monotonic() - began)
        window.terminate()
    if len(times) < 2:
        sys.exit("the window did not open the model")
    return times[0], times[1]


def main(roomwalk: str, small: str, large: str, peer: list[str], scratch: Path) -> None:
    def empty_the_cache() -> None:
        os.environ["ROOMWALK_CACHE"] = tempfile.mkdtemp(dir=scratch)

    os.environ["ROOMWALK_HOME"] = str(scratch)
    runs = []
    for _ in range(RUNS if peer else 0):
        empty_the_cache()
        runs.append([measured(*peer, small), *(measured(roomwalk, "info", small) for _ in range(2))])
    if runs:
        theirs, first, again = (min(each) for each in zip(*runs))
        for name, ours, peers, unit in (
            ("`info`", first[0], theirs[0], "s"),
            ("Its peak memory", first[1], theirs[1], "MiB"),
            ("The same file again", again[0], theirs[0], "s"),
        ):
            print(f"| {name} | {ours:.3g} {unit} | {peers:.3g} {unit} | {ours / peers:.2f} |")
    empty_the_cache()
    for name in ("the first time", "after that"):
        walked, whole = until_walked(roomwalk, large, scratch / "trace")
        print(
            f"| The window, {name} | Walked after {walked:.1f} s, and whole after {whole:.1f} s |", flush=True
        )
    empty_the_cache()
    seconds, memory = measured(roomwalk, "shot", large, "-o", str(scratch / "tower.png"))
    print(f"| `shot` | {seconds:.0f} s and {memory:,.0f} MiB |")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], sys.argv[2], sys.argv[3], sys.argv[4:], Path(folder))
