"""Opening files and correcting them, from inside the headset."""

import shutil

from dropping import drop
from harness import COURSE, PROJECT, edited_course
from wearer import HeadsetTest


class Opening(HeadsetTest):
    def test_frames_keep_coming_while_a_file_loads(self):
        self.enter(COURSE)
        drop(shutil.copy(PROJECT / "assets/house.glb", self.folder() / "house.glb"), int(self.window))
        self.until(lambda: self.now["scene"] == "house.glb")
        self.picture("headset-opened")
        self.assertGreaterEqual(sum(line["loading"] is not None for line in self.lines), 2)
        self.assertEqual({line["mode"] for line in self.lines if line["loading"] is not None}, {"vr"})

    def test_the_lower_buttons_mark_and_step_through(self):
        model = self.folder() / "fixed.glb"
        model.write_bytes(edited_course(lambda node: node.update(extras={"movable": False})))
        self.enter(model, "--at", "-2.5,0,-1.25")
        self.aim(self.right, (-1.5, 1.5, 1))
        self.tap(self.left, a=True)
        self.until(lambda: self.pointer(self.right)["target"] == "Lantern")
        self.picture("headset-marked")
        self.tap(self.right, a=True)
        self.until(lambda: self.now["feet"][2] < -2.1)
