"""Opening files in a real window, and the keys that correct what was made of them."""

import shutil

from desk import DeskTest
from dropping import drop
from harness import COURSE, Picture, edited_course


class Opening(DeskTest):
    def test_a_dropped_file_opens_and_a_broken_one_leaves_the_scene_as_it_was(self):
        self.start(COURSE, "--at", "-2,0,3")
        drop(COURSE.parent / "broken/lfs-pointer.glb", int(self.window))
        self.until(lambda: "Git LFS" in self.log.read_text())
        self.frames()
        Picture("window-refused")
        self.assertEqual((self.now["scene"], self.now["feet"]), ("course.glb", [-2, 0, 3]))
        drop(shutil.copy(COURSE.parent / "feet.glb", self.folder() / "Tür 50%.GLB"), int(self.window))
        self.until(lambda: self.now["scene"] == "Tür 50%.GLB")
        self.assert_near(self.position("Lantern"), (-1.5, 1.5, 1), 0.001)

    def test_the_dialog_opens_a_file_beside_the_current_one(self):
        folder = self.folder()
        for name in ("a.glb", "b.glb"):
            shutil.copy(COURSE, folder / name)
        self.start(folder / "b.glb")
        self.press("o")
        Picture("window-dialog")
        self.choose("a.glb")
        self.until(lambda: self.now["scene"] == "a.glb")

    def test_x_makes_a_thing_movable_and_g_steps_through_a_thin_wall(self):
        model = self.folder() / "fixed.glb"
        model.write_bytes(edited_course(lambda node: node.update(extras={"movable": False})))
        self.start(model, "--at", "-1.5,0,-1.75", "--facing", "180")
        self.capture()
        self.look_at((-1.5, 1.5, 1))
        self.press("x")
        self.until(lambda: self.mouse["target"] == "Lantern")
        self.look_at((-1.5, 1.65, -3))
        self.press("g")
        self.until(lambda: self.now["feet"][2] < -2.2)
