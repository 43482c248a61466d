"""Makes seeded random edits to models, exports each as IFC, and checks the result with IfcOpenShell.

usage: ifc_round_trip.py ROOMWALK MODEL... [--edits N] [--seed N] [--keep FOLDER] [--no-rules]

It prints a line of JSON for each model, and fails if any has a fault.
"""

import argparse
import json
import math
import random
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.validate
import numpy as np

Json = dict[str, Any]
TOLERANCE = 0.02
# A space's area may differ by this share.
AREA_TOLERANCE = 0.01


def run(program: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [program, *map(str, arguments)], capture_output=True, text=True, timeout=900, check=False
    )


def elements(program: str, *arguments: str | Path) -> Json:
    result = run(program, "elements", *arguments)
    if result.returncode:
        raise RuntimeError(result.stderr)
    listed: Json = json.loads(result.stdout)
    return listed


def random_edit(rng: random.Random, listed: Json) -> Json:
    walls = [wall for wall in listed["walls"] if not wall["fault"] and wall["height"] > 2]
    openings = [(wall, opening) for wall in walls for opening in wall["openings"]]
    rooms = [room for room in listed["rooms"] if room["bounds"]]
    kinds = ["remove_element", "add_wall"]
    kinds += ["remove_wall"] * (len(walls) > 1) + ["move_wall", "move_wall", "add_door", "add_window"] * bool(
        walls
    )
    kinds += ["change_opening", "change_opening", "flip", "remove_opening"] * bool(openings)
    kind = rng.choice(kinds)
    solid = [own for own in listed["elements"] if own["bounds"]]
    if kind == "remove_element" and len(solid) > 1:
        return {"remove": rng.choice(solid)["id"]}
    if kind in ("add_wall", "remove_element"):
        low, high = box_of(rng.choice(rooms or solid)) if solid else np.array([[0.0, 0, 0], [5, 0, 5]])
        ends = [[rng.uniform(low[0], high[0]), low[1], rng.uniform(low[2], high[2])] for _ in range(2)]
        return {
            "add_wall": {"from": ends[0], "to": ends[1], "thickness": 0.1, "height": 2.2},
            "name": "Wall 'é' \\ 壁",
        }
    wall, opening = rng.choice(openings) if "opening" in kind or kind == "flip" else (rng.choice(walls), {})
    start, end = np.array(wall["from"]), np.array(wall["to"])
    along = (end - start) / np.linalg.norm(end - start)
    at, distance = start + (end - start) * rng.uniform(0.2, 0.8), rng.choice([-1, 1]) * rng.uniform(0.1, 0.5)
    if kind == "change_opening":
        size = {
            side: opening[side] + rng.uniform(-0.1, 0.15)
            for side in ("width", "height")
            if rng.random() < 0.6
        }
        return {
            "change_opening": opening["id"],
            "at": list(opening["at"] + along * distance * rng.randint(0, 1)),
            **size,
        }
    edits: dict[str, Json] = {
        "remove_wall": {"remove": wall["id"]},
        "remove_opening": {"remove": opening.get("id")},
        "flip": {"change_opening": opening.get("id"), rng.choice(["flip_hinge", "flip_swing"]): True},
        "move_wall": {"move_wall": wall["id"], "by": [-along[2] * distance, along[0] * distance]},
        "add_door": {
            "add_door": {
                "at": list(at),
                "height": 2.0,
                "kind": rng.choice(["single", "double", "sliding", "plain"]),
            }
        },
        "add_window": {"add_window": {"at": list(at + [0, 0.9, 0]), "width": 0.8, "height": 1.0}},
    }
    return edits[kind]


def open_ifc(path: Path) -> Any:
    if not zipfile.is_zipfile(path):
        return ifcopenshell.open(str(path))
    with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
        return ifcopenshell.open(
            archive.extract(
                next(name for name in archive.namelist() if name.lower().endswith(".ifc")), folder
            )
        )


def findings(file: Any, with_rules: bool) -> set[tuple[int, str]]:
    """Gives each of the validator's findings as its record's number and the attribute or the rule."""
    logger = ifcopenshell.validate.json_logger()
    ifcopenshell.validate.validate(file, logger, express_rules=with_rules)
    instances = [own.get("instance") for own in logger.statements]
    numbers = [own.id() if isinstance(own, ifcopenshell.entity_instance) else 0 for own in instances]
    return {
        (number, str(own.get("attribute") or own["message"][:200]))
        for number, own in zip(numbers, logger.statements)
    }


def shapes(file: Any) -> dict[str, Any]:
    """Gives each product's triangles, in scene coordinates."""
    settings = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    found: dict[str, Any] = {}
    iterator = ifcopenshell.geom.iterator(settings, file, 2, exclude=["IfcOpeningElement", "IfcSpace"])
    while iterator.initialize() if not found else iterator.next():
        shape = iterator.get()
        points = np.array(shape.geometry.verts).reshape(-1, 3)[:, [0, 2, 1]] * [1, 1, -1]
        found[shape.guid] = points[np.array(shape.geometry.faces, dtype=int).reshape(-1, 3)]
    return found


def box_of(element: Json) -> Any:
    return np.array([element["bounds"]["min"], element["bounds"]["max"]])


def drawn_otherwise(listed: Json, drawn: dict[str, Any], ids: dict[str, str]) -> set[str]:
    """Gives the elements whose boxes differ, and the walls that are solid where we have a hole."""
    wrong = set()
    for element in (own for own in listed["elements"] if own["bounds"] and own["id"] in ids):
        points = drawn.get(ids[element["id"]], np.zeros((0, 3, 3))).reshape(-1, 3)
        if not len(points) or np.abs([points.min(0), points.max(0)] - box_of(element)).max() > TOLERANCE:
            wrong.add(element["id"])
    for wall in (own for own in listed["walls"] if ids.get(own["id"]) in drawn):
        along = np.subtract(wall["to"], wall["from"]) / math.dist(wall["to"], wall["from"])
        for opening in wall["openings"]:
            corners = (drawn[ids[wall["id"]]] - opening["at"] - [0, opening["height"] / 2, 0]) @ np.array(
                [along, [0, 1, 0]]
            ).T
            following = np.roll(corners, 1, axis=1)
            turns = corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]
            if ((turns > 1e-9).all(1) | (turns < -1e-9).all(1)).any():
                wrong.add(wall["id"])
    return wrong


def global_ids(listed: Json, back: Json) -> dict[str, str]:
    """An element that has no GlobalId of its own is known again by its box."""
    stated, solid = (
        {own["id"] for own in back["elements"]},
        [own for own in back["elements"] if own["bounds"]],
    )
    boxes = np.array([box_of(own) for own in solid])
    return {
        own["id"]: own["id"]
        if own["id"] in stated
        else solid[np.abs(boxes - box_of(own)).max((1, 2)).argmin()]["id"]
        for own in listed["elements"]
        if own["bounds"] and own["class"] != "Sky"
    }


def read_otherwise(listed: Json, back: Json, ids: dict[str, str], is_ifc: bool) -> list[str]:
    faults, again = [], {own["id"]: own for own in back["elements"]}
    for element in (own for own in listed["elements"] if own["id"] in ids):
        other = again[ids[element["id"]]]
        is_moved = not other["bounds"] or np.abs(box_of(other) - box_of(element)).max() > TOLERANCE
        if is_moved or (is_ifc and other["role"] != element["role"] and not element["guessed"]["role"]):
            faults.append(f"{element['class']} {element['id']} is read back otherwise")
    faults += [
        f"{own['class']} {own['id']} is back"
        for own in again.values()
        if own["bounds"] and own["id"] not in ids.values() and not own["guessed"]["id"]
    ]
    for room in listed["rooms"]:
        alike = [own for own in back["rooms"] if own["name"] == room["name"]]
        if all(
            abs(own["area_m2"] - room["area_m2"]) > AREA_TOLERANCE * room["area_m2"] for own in alike
        ) and not (is_ifc and room["guessed"]):
            faults.append(f"the room {room['name']} is read back otherwise")
    ours, theirs = (
        {
            own["id"]: np.array([own["at"][1], own["width"], own["height"]])
            for wall in side["walls"]
            for own in wall["openings"]
            if own["id"] in again
        }
        for side in (listed, back)
    )
    faults += [
        f"the hole of {own} is read back otherwise"
        for own, hole in ours.items()
        if np.abs(hole - theirs.get(own, math.inf)).max() > TOLERANCE
    ]
    return faults


def check(program: str, model: str, count: int, seed: int, folder: Path, with_rules: bool) -> Json:
    name, rng = Path(model).stem, random.Random(seed)
    layout, step, output = (
        folder / f"{name}.{extension}" for extension in ("layout.json", "edit.json", "ifc")
    )
    layout.unlink(missing_ok=True)
    authored = listed = elements(program, model, "--fresh")
    made: list[Json] = []
    refusals: Counter[str] = Counter()
    while len(made) < count and refusals.total() < 4 * count:
        edit = random_edit(rng, listed)
        step.write_text(json.dumps([edit]))
        result = run(program, "edit", model, step, "--layout", layout)
        if result.returncode == 0:
            made.append(edit)
            listed = elements(program, model, "--layout", layout)
        elif "cannot be made" in result.stderr and result.returncode == 1:
            refusals[result.stderr.split("so none is: ")[-1].split('"')[0].strip()] += 1
        else:
            raise RuntimeError(f"{edit}: {result.stderr}")
    step.write_text(json.dumps(made, indent=1))
    result = run(program, "export", model, *(["--layout", layout] if made else ["--fresh"]), "-o", output)
    if result.returncode:
        raise RuntimeError(result.stderr)
    is_ifc, back = Path(model).suffix in (".ifc", ".ifczip"), elements(program, output, "--fresh")
    ids = global_ids(listed, back)
    faults = read_otherwise(listed, back, ids, is_ifc)
    report = {"model": name, "edits": len(made), "refused": dict(refusals), "elements": len(ids)}
    try:
        original = open_ifc(Path(model)) if is_ifc else None
    except ifcopenshell.Error as error:
        return {**report, "unread": str(error), "faults": faults}
    revised = open_ifc(output)
    known = findings(original, with_rules) if original else set()
    faults += [
        f"the validator finds #{number} {what}"
        for number, what in sorted(findings(revised, with_rules) - known)
    ]
    differed = (
        drawn_otherwise(authored, shapes(original), global_ids(authored, authored)) if original else set()
    )
    ours = {own["id"] for own in listed["elements"] if is_ifc and own["guessed"]["id"]}
    faults += [
        f"IfcOpenShell draws {own} otherwise"
        for own in sorted(drawn_otherwise(listed, shapes(revised), ids) - differed - ours)
    ]
    return {**report, "differed_before": len(differed), "faults": faults}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--edits", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path)
    parser.add_argument(
        "--no-rules",
        action="store_true",
        help="leave out the schema's WHERE rules, which are slow on a large file",
    )
    arguments, status = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as temporary:
        for model in arguments.models:
            report = check(
                arguments.program,
                model,
                arguments.edits,
                arguments.seed,
                arguments.keep or Path(temporary),
                not arguments.no_rules,
            )
            print(json.dumps(report), flush=True)
            status |= bool(report["faults"])
    return status


if __name__ == "__main__":
    sys.exit(main())
