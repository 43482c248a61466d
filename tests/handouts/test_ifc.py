"""IfcOpenShell finds our IFC valid, and draws it as we do."""

import json
import os
import subprocess
import sys

import ifcopenshell
import ifcopenshell.util.element
import ifcopenshell.validate
from common import AWKWARD, BINARY, DATA, PROJECT, HandoutTest


class Ifc(HandoutTest):
    def round_trip(self, *words):
        places = {"ROOMWALK_HOME": str(self.folder), "ROOMWALK_CACHE": str(self.folder / "cache")}
        script = [sys.executable, PROJECT / "tools/ifc_round_trip.py", BINARY, *words]
        done = subprocess.run(script, capture_output=True, text=True, env=os.environ | places, timeout=600)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def test_random_edits_to_ifc_files_and_to_bare_triangles_come_back_the_same(self):
        names = ["exports/plain.ifc", "exports/two-units.ifc", "exports/door-of-parts.ifc", "course.glb"]
        reports = self.round_trip(*(DATA / name for name in names), "--edits", "8")
        self.assertEqual([(own["edits"], own["faults"]) for own in reports], [(8, [])] * len(names))

    def test_what_is_built_from_nothing_has_its_classes_relations_and_names(self):
        corners = [[0, 0, 0], [6, 0, 0], [6, 0, 4], [0, 0, 4]]
        walls = [
            {"add_wall": {"from": a, "to": b}}
            for a, b in zip(corners, corners[1:] + corners[:1], strict=True)
        ]
        openings = [{"add_door": {"at": [2, 0, 0]}, "name": AWKWARD}, {"add_window": {"at": [3, 0.9, 4]}}]
        edits, written = self.folder / "edits.json", self.folder / "new.ifc"
        edits.write_text(json.dumps(walls + openings))
        ids = self.roomwalk("edit", "blank", edits)["elements"]
        self.roomwalk("export", "blank", "-o", written)

        file, logger = ifcopenshell.open(written), ifcopenshell.validate.json_logger()
        ifcopenshell.validate.validate(file, logger, express_rules=True)
        self.assertEqual((file.schema, logger.statements), ("IFC4", []))
        made = [file.by_guid(own) for own in ids]
        self.assertEqual([own.is_a() for own in made], ["IfcWall"] * 4 + ["IfcDoor", "IfcWindow"])
        hosts = [
            own.FillsVoids[0].RelatingOpeningElement.VoidsElements[0].RelatingBuildingElement
            for own in made[4:]
        ]
        self.assertEqual((hosts, made[4].Name), ([made[0], made[2]], AWKWARD))
        (space,) = file.by_type("IfcSpace")
        storeys = {ifcopenshell.util.element.get_container(own) for own in made}
        self.assertEqual(storeys, {ifcopenshell.util.element.get_aggregate(space)})
