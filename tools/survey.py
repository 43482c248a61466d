"""Opens every model under a folder, and prints tables of what it finds. Exits 1 if a check fails.

usage: survey.py ROOMWALK FOLDER
FOLDER holds course/ (with route.json and broken/), models/ and conformance/, the last two with an
expected.json of {"path": {"opens": true, "triangles": 12}, ...}.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tile import tile

COURSE_SIZE = (12.4, 5.9, 12.4)
COURSE_CORNER = (-6.2, -0.2, -6.2)
# From the hall, straight through the partition of the back room.
THROUGH_A_WALL = [[-5.0, 0.0, 0.0], [-5.0, 0.0, -5.0]]
LOOSE = ("sofa", "bed", "table")
FIXED = ("wall", "slab", "floor", "stair", "railing", "window", "roof")


@dataclass
class Run:
    status: int
    out: str
    log: str
    seconds: float
    mib: float

    def json(self) -> Any:
        return json.loads(self.out)


class Survey:
    def __init__(self, roomwalk: str, folder: Path, scratch: Path) -> None:
        self.roomwalk, self.folder, self.scratch, self.failures = roomwalk, folder, scratch, 0

    def run(self, *words: str | Path) -> Run:
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log:
            began = time.monotonic()
            process = subprocess.Popen([self.roomwalk, *words, "--fresh"], stdout=out, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.monotonic() - began, os.waitstatus_to_exitcode(status)
            out.seek(0)
            log.seek(0)
            return Run(process.returncode, out.read(), log.read(), seconds, usage.ru_maxrss / 1024)

    def walk(self, model: Path, points: list[list[float]], shift: list[float]) -> str:
        route = self.scratch / "route.json"
        route.write_text(json.dumps({"points": [[a + b for a, b in zip(p, shift)] for p in points]}))
        return "{reached} of {of}".format(**self.run("walk", model, "--route", route).json())

    def row(self, holds: bool, *cells: object) -> None:
        self.failures += not holds
        print("|", " | ".join(map(str, cells)), "|" if holds else "| FAILED")

    def table(self, *headings: str) -> None:
        print()
        self.row(True, *headings)
        self.row(True, *["---"] * len(headings))

    def course(self) -> None:
        self.table("Course", "Unit", "Up", "Size, m", "Route", "Through a wall")
        points = json.loads((self.folder / "course/route.json").read_text())["points"]
        for model in sorted((self.folder / "course").iterdir()):
            if model.suffix.lower() not in (".glb", ".gltf"):
                continue
            info = self.run("info", model, "--json").json()
            low, high = info["bounds"]["min"], info["bounds"]["max"]
            size = [b - a for a, b in zip(low, high)]
            shift = [round(a - b) for a, b in zip(low, COURSE_CORNER)]
            walked, barred = self.walk(model, points, shift), self.walk(model, THROUGH_A_WALL, shift)
            holds = math.dist(size, COURSE_SIZE) < 0.002 and any(shift) == ("map" in model.name)
            holds &= walked == f"{len(points)} of {len(points)}" and barred == "1 of 2"
            shown = " × ".join(f"{side:.3f}" for side in size)
            self.row(holds, f"`{model.name}`", info["unit"], info["up"], shown, walked, barred)

    def buildings(self) -> None:
        self.table("Building", "Triangles", "Unit", "Up", "Doors", "Movable", "Route")
        for name, expected in json.loads((self.folder / "models/expected.json").read_text()).items():
            model = self.folder / "models" / name
            info, route, walked = (
                self.run("info", model, "--json").json(),
                model.with_suffix(".route.json"),
                "",
            )
            holds = info["triangles"] == expected["triangles"]
            if route.exists():
                points = json.loads(route.read_text())["points"]
                walked, movable = self.walk(model, points, [0, 0, 0]), " ".join(info["movable"]).lower()
                holds &= walked == f"{len(points)} of {len(points)}"
                holds &= all(word in movable for word in LOOSE) and not any(word in movable for word in FIXED)
            unit = info["unit"] or f"{info['scale']:g} m, estimated"
            counts = len(info["doors"]), len(info["movable"])
            self.row(
                holds, f"`{name.split('/')[0]}`", f"{info['triangles']:,}", unit, info["up"], *counts, walked
            )

    def lists(self) -> None:
        self.table("Files", "As they should be", "Slowest, s", "Most MiB")
        listed = json.loads((self.folder / "conformance/expected.json").read_text())
        broken = {
            f"../course/broken/{path.name}": {"opens": False} for path in self.folder.glob("course/broken/*")
        }
        for title, files in (("Conformance samples, opened or refused", listed), ("Broken, refused", broken)):
            runs = [self.run("info", self.folder / "conformance" / name, "--json") for name in files]
            right = sum(
                run.status == 0 and run.json()["triangles"] == file["triangles"]
                if file["opens"]
                else run.status == 1
                for run, file in zip(runs, files.values())
            )
            slowest, most = max(run.seconds for run in runs), max(run.mib for run in runs)
            holds = right == len(runs) and (files is listed or (slowest < 2 and most < 300))
            self.row(holds, title, f"{right} of {len(runs)}", f"{slowest:.2f}", f"{most:.0f}")

    def growth(self) -> None:
        self.table("Estate of duplexes", "Triangles", "Load, s", "MiB")
        duplex, estate = (
            (self.folder / "models/duplex-apartment.glb").read_bytes(),
            self.scratch / "estate.glb",
        )
        first: Run | None = None
        for count in (3, 5, 7, 10):
            # In a process of its own, since a child's peak memory starts from its parent's.
            if not os.fork():
                estate.write_bytes(tile(duplex, count, 14, 32))
                os._exit(0)
            os.wait()
            run = min((self.run("info", estate, "--json") for _ in range(3)), key=lambda run: run.seconds)
            first, growth = first or run, (count / 3) ** 2
            holds = run.seconds <= growth * first.seconds and run.mib <= growth * first.mib
            cells = f"{run.json()['triangles']:,}", f"{run.seconds:.2f}", f"{run.mib:.0f}"
            self.row(holds, f"{count} × {count}", *cells)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        survey = Survey(sys.argv[1], Path(sys.argv[2]), Path(scratch))
        survey.course()
        survey.buildings()
        survey.lists()
        survey.growth()
    sys.exit(survey.failures > 0)
