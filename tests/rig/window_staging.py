"""Staging and photographing with the mouse."""

from desk import DeskTest
from harness import PROJECT, Picture

PLAIN = PROJECT / "tests/data/exports/plain.ifc"


class Staging(DeskTest):
    def test_one_click_furnishes_a_bare_building_and_one_undoes_it(self):
        self.start(PLAIN)
        self.settle()
        bare = Picture("stage-before")
        self.choose("Toolbar: Stage", "Stage the whole building")
        self.until(lambda: len(self.objects) > 8)
        self.settle()
        self.assertGreater(Picture("stage-after").difference(bare, (400, 150, 900, 600)), 5)
        self.choose("Undo")
        self.until(lambda: len(self.now["hidden"]) > 8)

    def test_a_photo_is_framed_sharpens_in_a_corner_and_can_be_stopped(self):
        self.start(PLAIN)
        self.choose("Toolbar: Share", "A photo…", "1:1", "4K")
        self.frames(4)
        Picture("photo-framing")
        self.choose("Take the photo")
        self.until(lambda: self.now["photo_previews"] >= 2)
        self.frames(4)
        Picture("photo-sharpening")
        self.choose("Stop")
        self.until(lambda: "Stop" not in self.now["menu"])
        self.assertEqual(list(self.home.glob("**/*.png")), [])
