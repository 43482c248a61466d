"""Runs `roomwalk bench` and the Bevy peer in turn, and prints the tables of docs/programmers/performance.md.

usage: race.py ROOMWALK PEER MODEL PATH.json MODEL.ifc
MODEL is the building that is raced, and that the estate is a hundred of. MODEL.ifc is the same building, which is staged
and exported for both programs. `scripts/race` builds them.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tile import tile

ASSETS = Path(__file__).resolve().parents[1] / "assets"
ABOVE = {"views": [{"eye": [-60, 70, -150], "target": [0, 0, -20]}] * 4}
# In the house's bathroom, with two mirrors across most of the picture, and then with one's back to them.
AT_MIRRORS = {"views": [{"eye": [0, 4.43, -3.9], "target": [0, 4.43, -4.5]}] * 4}
FROM_MIRRORS = {"views": [{"eye": [0, 4.43, -3.9], "target": [0, 4.43, -3.0]}] * 4}
Figures = dict[str, Any]


def run(*words: str | Path) -> Figures:
    print(*words, file=sys.stderr)
    last = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()[-1]
    print(last, file=sys.stderr)
    return dict(json.loads(last))


def shown(cell: object) -> str:
    if isinstance(cell, float) and cell < 20:
        return f"{cell:.2f}"
    return f"{cell:,.0f}" if isinstance(cell, int | float) else str(cell)


def table(*rows: list[object]) -> None:
    print()
    rule: list[object] = ["---"] * len(rows[0])
    for row in [rows[0], rule, *rows[1:]]:
        print("|", " | ".join(map(shown, row)), "|")


def main(roomwalk: str, peer: str, model: Path, path: Path, ifc: Path, scratch: Path) -> None:
    def empty(cache: str) -> None:
        os.environ[cache] = tempfile.mkdtemp(dir=scratch)

    empty("ROOMWALK_CACHE")
    staged, layout = scratch / "staged.glb", ("--layout", scratch / "staged.json")
    for words in (("stage", ifc), ("export", ifc, "-o", staged)):
        subprocess.run([roomwalk, *words, *layout], check=True, stdout=sys.stderr)
    estate, few = scratch / "estate.glb", scratch / "few.json"
    estate.write_bytes(tile(model.read_bytes(), 10, 14, 32))
    # The peer takes seconds over a frame with MSAA.
    views = json.loads(path.read_text())
    few.write_text(json.dumps({**views, "views": views["views"][2::6] or views["views"]}))

    def ours(scene: str | Path, *flags: str | Path) -> Figures:
        return run(
            roomwalk, "bench", scene, "--fresh", *flags, *([] if "--msaa" in flags else ["--msaa", "1"])
        )

    def both(scene: Path, views: Path, *flags: str) -> tuple[Figures, Figures]:
        peers = [] if "--msaa" in flags else ["--no-msaa", *flags]
        return ours(scene, "--path", views, *flags), run(peer, scene, "--path", views, "--occlusion", *peers)

    def from_cold(name: str, scene: Path, views: Path) -> None:
        """Runs one view with no shader compiled, and then all the views. Neither run finds any light in the cache."""
        first, whole = scratch / "first.json", json.loads(views.read_text())
        first.write_text(json.dumps({**whole, "views": whole["views"][:1]}))
        empty("MESA_SHADER_CACHE_DIR")
        for key, chosen in ((f"{name}, cold", first), (name, views)):
            empty("ROOMWALK_CACHE")
            runs[key] = both(scene, chosen)

    runs: dict[str, tuple[Figures, Figures]] = {}
    from_cold("Building", model, path)
    runs["Building, stereo"] = both(model, path, "--stereo")
    runs["Building, 4× MSAA"] = both(model, few, "--msaa", "4")
    from_cold("Estate", estate, path)
    from_cold("Staged", staged, path)
    from_cold("House", ASSETS / "house.glb", ASSETS / "house.path.json")
    scenes = {"Building": 0.1, "Estate": 0.03, "Staged": 0.15, "House": 0.15}
    frames = scenes | {"Building, stereo": 0.33, "Building, 4× MSAA": 0.5}
    measures = [(name, "frame_ms_mean", "mean frame, ms", most) for name, most in frames.items()]
    measures += [
        (name + cache, "first_frame_s", "first frame, s", 0.5) for name in scenes for cache in ("", ", cold")
    ]
    measures += [(name, "peak_rss_mib", "peak memory, MiB", 0.5) for name in scenes]
    rows: list[list[object]] = []
    for name, key, what, most in measures:
        mine, theirs = (figures[key] for figures in runs[name])
        rows.append([f"{name}: {what}", mine, theirs, f"{mine / theirs:.3f}", f"{most:g}"])
    table(["Measure", "roomwalk", "Bevy", "Ratio", "Target"], *rows)

    alone = {name: runs[name][0] for name in ("Building", "Building, stereo", "Staged", "House", "Estate")}
    for name, scene, chosen in (
        ("Estate, from above", estate, ABOVE),
        ("House, at its mirrors", ASSETS / "house.glb", AT_MIRRORS),
        ("House, from its mirrors", ASSETS / "house.glb", FROM_MIRRORS),
    ):
        few.write_text(json.dumps(chosen))
        alone[name] = ours(scene, "--path", few)
    alone["House tour"] = ours("house", "--route", "tour")
    if (route := model.with_suffix(".route.json")).exists():
        alone["Building route"] = ours(model, "--route", route)
    columns = {
        "Frame, ms": "frame_ms_mean",
        "Most triangles": "triangles_submitted_max",
        "Most draw commands": "draw_commands_max",
        "Fragments a pixel": "opaque_fragments_per_pixel_max",
        "CPU mean, ms": "cpu_ms_mean",
        "CPU p99, ms": "cpu_ms_p99",
        "Allocations": "gpu_allocations",
        "Pipelines built": "pipelines_built",
    }
    table(
        ["Run", *columns],
        *([name, *(figures[key] for key in columns.values())] for name, figures in alone.items()),
    )


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]), Path(sys.argv[5]), Path(folder))
