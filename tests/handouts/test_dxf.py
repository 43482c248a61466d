"""Our DXF files pass ezdxf's audit, and are at true size on named layers."""

import json

import ezdxf
from common import AWKWARD, DATA, HandoutTest
from ezdxf import bbox


class Dxf(HandoutTest):
    def drawing(self, *words):
        path = self.folder / "drawing.dxf"
        self.roomwalk(*words, "-o", path)
        drawing = ezdxf.readfile(path)
        audit = drawing.audit()
        # The library that writes the file gives its tables no handles, which readers supply.
        fixes = [entry for entry in audit.fixes if "table head handle" not in entry.message]
        self.assertEqual([entry.message for entry in audit.errors + fixes], [])
        self.assertTrue(all(entity.dxf.layer.startswith("A-") for entity in drawing.modelspace()))
        return drawing

    def size_of(self, drawing, layer):
        size = bbox.extents(drawing.modelspace().query(f'*[layer=="{layer}"]')).size
        return round(size.x, 1), round(size.y, 1)

    def test_a_plan_is_at_true_size_in_millimetres_or_inches(self):
        for system, units, size in [("metric", 4, (8400, 6400)), ("imperial", 1, (330.7, 252))]:
            drawing = self.drawing("plan", DATA / "troubles/rotated.glb", "--units", system)
            self.assertEqual((drawing.units, self.size_of(drawing, "A-WALL")), (units, size))
            self.assertEqual(self.size_of(drawing, "A-WALL-PATT"), size)
            used = {entity.dxf.layer for entity in drawing.modelspace()}
            self.assertLessEqual({"A-DOOR", "A-GLAZ", "A-ANNO-DIMS", "A-ANNO-TAGS", "A-AREA-IDEN"}, used)

    def test_a_section_has_true_levels_and_its_words_are_text(self):
        layout = self.folder / "layout.json"
        project = {"client": AWKWARD[-12:], "revision": "^J 5%%d"}
        layout.write_text(json.dumps({"roomwalk_layout": 3, "project": project}))
        drawing = self.drawing("section", "house", "--layout", layout, "--from", "-9,2", "--to", "9,2")
        walls = drawing.modelspace().query('LWPOLYLINE[layer=="A-WALL"]')
        corners = {(round(x), round(y)) for wall in walls for x, y in wall.get_points("xy")}
        self.assertLessEqual({(-6900, -300), (6900, -300), (6600, 2600)}, corners)
        self.assertEqual(drawing.layers.get("A-ANNO-DATM").dxf.linetype, "DASHED")
        words = {text.dxf.text for text in drawing.modelspace().query("TEXT")}
        self.assertLessEqual({"Living room", "+2.880", AWKWARD[-12:], "^ J 5%%%%%%d"}, words)
