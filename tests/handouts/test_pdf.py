"""Our PDFs open in PDFium, which Chrome reads them with, and their words are text."""

import json

import pypdfium2
from common import DATA, PICTURES, HandoutTest


class Pdf(HandoutTest):
    def pages(self, name, *words):
        """Each page's size in millimetres, its words, and how many pictures it has."""
        path = self.folder / f"{name}.pdf"
        self.roomwalk(*words, "-o", path)
        pages = []
        for number, page in enumerate(self.enterContext(pypdfium2.PdfDocument(path)), 1):
            page.render(scale=1.5).to_pil().save(PICTURES / f"pdf-{name}-{number}.png")
            size = tuple(round(points / 72 * 25.4) for points in page.get_size())
            pictures = [found for found in page.get_objects() if isinstance(found, pypdfium2.PdfImage)]
            pages.append((size, " ".join(page.get_textpage().get_text_range().split()), len(pictures)))
        return pages

    def test_each_storey_has_a_sheet(self):
        pages = self.pages("plan", "plan", DATA / "course.glb", "--paper", "a3")
        self.assertEqual([size for size, _, _ in pages], [(420, 297)] * 2)
        self.assertRegex(pages[1][1], "Sheet 2 of 2.*Scale 1:75 on A3")

    def test_daylight_sheets_say_what_was_assumed(self):
        pages = self.pages("daylight", "daylight", DATA / "troubles/plain.glb", "--transmittance", "0.7")
        for (_, words, _), legend in zip(pages, ["Daylight factor", "Hours of direct sun"], strict=True):
            for wanted in (legend, "passes 70%", "no certificate"):
                self.assertIn(wanted, words)

    def test_the_report_has_each_note_with_its_picture_and_lists_the_changes(self):
        pages = self.pages("report", "notes", DATA / "course.glb", "--layout", self.layout_with_a_note())
        words = " ".join(words for _, words, _ in pages)
        for wanted in ("Tür & <b>Zarge</b>", "Дверь", "=1+1", "Agreed", "Level 1", "Moved", "Added", "Crate"):
            self.assertIn(wanted, words)
        # Each of the two alternatives has a picture too.
        self.assertEqual(sum(pictures for _, _, pictures in pages), 3)

    def test_the_report_shows_alternatives_side_by_side_and_says_once_what_they_share(self):
        to = {"position": [0, 0, 3], "rotation": [0, 0, 0, 1]}
        table = {"id": "added-1", "name": "Table", "from": {"library": "Dining table for six"}, "to": to}
        table["size"] = [2, 0.7, 0.9]
        paint = {"id": "f", "on": {"material": "Plaster"}, "colour": [0.4621, 0.1274, 0.0595]}
        alternatives = [
            {"id": "a", "name": "Plain", "additions": [table]},
            {"id": "b", "name": "Warm", "additions": [table], "finishes": [paint]},
        ]
        prices = [{"id": "furniture: Dining table for six", "price": 1250}]
        layout = self.folder / "two.json"
        layout.write_text(json.dumps({"roomwalk_layout": 3, "alternatives": alternatives, "prices": prices}))
        pages = self.pages("alternatives", "notes", DATA / "course.glb", "--layout", layout)
        words = " ".join(words for _, words, _ in pages)
        self.assertEqual(words.count("Table (2.000 m × 900 mm, 700 mm high)"), 1, words)
        self.assertRegex(words, "Plain 1,250.00 Warm 1,250.00.*Changes in Warm.*paint #b56445")
        self.assertEqual(pages[0][2], 2)
        first = self.enterContext(pypdfium2.PdfDocument(self.folder / "alternatives.pdf"))[0]
        self.assertIn(
            (0xB5, 0x64, 0x45), [colour for _, colour in first.render().to_pil().getcolors(1 << 20)]
        )
