"""A headset and a desk in one meeting, each a process of its own."""

import math
import subprocess

from desk import DeskTest
from harness import BINARY, COURSE, PATIENCE_S, Picture, angles_to, turned, xdotool
from wearer import HeadsetTest


class Desk(DeskTest):
    def environment(self):
        return super().environment() | {"ROOMWALK_CACHE": self.home / "cache"}

    def hide(self):
        """It shares a screen with the headset's compositor."""
        xdotool("windowmove", "--sync", self.window, 1279, 0)

    def show(self):
        xdotool("windowmove", self.window, 0, 0, "windowraise", self.window, "windowfocus", self.window)
        self.frames()


class Meeting(HeadsetTest):
    def test_a_desk_joins_a_headset_sees_it_carry_and_gathers_it(self):
        file = self.home / "invitation.txt"
        hosting = ("--host", "--listen", "127.0.0.1:0", "--invitation", file, "--name", "Client")
        self.enter(COURSE, "--at", "0,0,3", "--render-scale", "0.5", *hosting)
        invitation = file.read_text().strip()
        self.assertIn(invitation, self.log.read_text().splitlines())
        self.settle()

        desk = Desk()
        self.addCleanup(desk.doCleanups)
        desk.start("join", invitation, "--name", "Architect", "--render-scale", "0.25")
        desk.until(lambda: "Client" in desk.now.get("visitors", {}))
        self.assertEqual(desk.now["scene"], "course.glb")
        light = {path.name for path in (desk.home / "cache").glob("*.light")}
        self.assertEqual(len(light), 1)
        desk.assert_near(desk.now["visitors"]["Client"]["eye"]["position"], self.now["eye"]["position"], 0.01)

        desk.capture()
        desk.hold("w", lambda: desk.now["feet"][2] < 0.5)
        desk.look_at((0, 1.2, 3))
        desk.press("Escape")
        self.aim(self.right, (0, 0.4, 1))
        self.set(self.right, trigger=1)
        self.aim(self.right, (0.7, 1.0, 1))
        desk.until(lambda: math.dist(desk.position("Crate"), self.position("Crate")) < 0.01)
        self.assertGreater(desk.position("Crate")[1], 0.5)
        desk.choose("Toolbar: Meeting")
        Picture("meeting-desk")
        desk.hide()
        self.until(lambda: math.dist(self.now["visitors"]["Architect"]["feet"], desk.now["feet"]) < 0.01)
        self.set(self.headset, rotation=turned(angles_to(self.now["feet"], desk.now["feet"])[0]))
        self.picture("meeting-headset")
        self.set(self.headset, rotation=turned())
        self.set(self.right, trigger=0)

        self.tap(self.left, b=True)
        self.choose("Meeting", "Withdraw it")
        late = subprocess.run(
            [BINARY, "join", invitation], capture_output=True, text=True, timeout=PATIENCE_S
        )
        self.assertEqual((late.returncode, "withdrawn" in late.stderr), (1, True), late.stderr)
        self.choose("Close")

        desk.show()
        desk.choose("Gather everyone")
        desk.hide()
        self.button_place("Stay here")
        self.picture("meeting-gathering")
        self.assert_near(self.now["feet"], (0, 0, 3), 0.05)
        self.choose("Go there")
        self.until(lambda: math.dist(self.now["feet"], desk.now["feet"]) < 2.1)

        self.stop()
        desk.show()
        desk.until(lambda: "visitors" not in desk.now)
        desk.choose("Save a copy")
        desk.until(lambda: (desk.home / "course-meeting-1/layout.json").exists())
        self.assertIn("Crate", (desk.home / "course-meeting-1/layout.json").read_text())
