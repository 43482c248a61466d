"""This ends the rig's Monado, so it has a rig to itself."""

import os
import signal
from pathlib import Path

from harness import COURSE, Picture, xdotool
from wearer import HeadsetTest


class RuntimeDeath(HeadsetTest):
    def test_it_says_why_and_carries_on_in_the_window_with_the_scene_as_it_was(self):
        self.enter(COURSE, "--at", "-1.5,0,3.5")
        self.aim(self.right, self.position("Lantern"))
        self.set(self.right, trigger=1)
        self.set(self.right, position=(0.6, 1.5, -0.4))
        self.set(self.right, trigger=0)
        moved, feet = self.position("Lantern"), self.now["feet"]
        self.assertGreater(moved[0], -1.2)

        os.kill(int(Path("/run/rig/monado.pid").read_text()), signal.SIGKILL)
        self.until(lambda: self.now["mode"] == "desktop")
        self.frames()
        self.assertIn("VR stopped", self.log.read_text())
        self.assertEqual((self.position("Lantern"), self.now["feet"]), (moved, feet))
        self.assertGreater(Picture("window-after-runtime").brightness((400, 200, 900, 600)), 80)
        xdotool("windowfocus", "--sync", self.window, "keydown", "w")
        self.until(lambda: self.now["feet"][2] < 3)
