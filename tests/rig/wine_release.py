"""The Windows release under Wine, from the folder that its zip file holds. `scripts/ship` runs this."""

import json
import os
import subprocess
import time

from desk import DeskTest
from harness import BINARY, COURSE, PATIENCE_S, PICTURES, Picture, xdotool, yaw_of

CONSOLE_BINARY = str(BINARY).removesuffix(".exe") + ".com"
TITLE_BAR = 12


def wine(*words):
    return subprocess.run(["wine", *map(str, words)], capture_output=True, text=True, timeout=5 * PATIENCE_S)


def setUpModule():
    # Wine has no validation layers.
    os.environ |= {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=", "ROOMWALK_VALIDATE": "0"}
    # With no window manager, Wine draws the title bar and moves the window as Windows does.
    wine("reg", "add", r"HKCU\Software\Wine\X11 Driver", "/v", "Managed", "/d", "N", "/f")
    subprocess.run(["wineserver", "--wait"], check=True)
    subprocess.run(["wineserver", "--persistent"], check=True)


class Release(DeskTest):
    launcher = ("wine", BINARY)

    def environment(self):
        return super().environment() | {"ROOMWALK_VALIDATE": "0"}

    def ask_to_quit(self, process, by):
        xdotool("key", "alt+F4")

    def find_window(self):
        return xdotool("search", "--sync", "--onlyvisible", "--name", "roomwalk$").split()[0]

    def corner(self):
        place = dict(line.split("=") for line in xdotool("getwindowgeometry", "--shell", self.window).split())
        return int(place["X"]), int(place["Y"])

    def test_the_commands_give_their_results_and_their_status(self):
        for binary in (BINARY, CONSOLE_BINARY):
            self.assertEqual(
                json.loads(wine(binary, "info", COURSE, "--json").stdout)["movable"], ["Crate", "Lantern"]
            )
        walked = json.loads(wine(CONSOLE_BINARY, "walk", "house").stdout)
        self.assertEqual(walked["reached"], walked["of"])
        for model in ("other-formats/course.fbx", "ifc/door.ifc"):
            self.assertGreater(
                json.loads(wine(CONSOLE_BINARY, "info", COURSE.parent / model, "--json").stdout)["triangles"],
                0,
            )
        refused = wine(CONSOLE_BINARY, "info", "missing.glb")
        self.assertEqual((refused.returncode, "missing.glb" in refused.stderr), (1, True))
        self.assertIn("no OpenXR runtime is running", wine(CONSOLE_BINARY, "doctor").stdout)

        picture = PICTURES / "wine-shot.png"
        shot = wine(CONSOLE_BINARY, "shot", "house", "-o", picture)
        self.assertEqual(shot.returncode, 0, shot.stderr)
        mean = subprocess.check_output(["magick", picture, "-format", "%[fx:mean]", "info:"])
        self.assertTrue(0.3 < float(mean) < 0.8, mean)

    def test_the_window_takes_keys_and_the_mouse_and_runs_on_while_it_is_dragged(self):
        self.start(COURSE, "--at", "-1.5,0,3")
        left, top = self.corner()
        x, y = left + 600, top + TITLE_BAR
        xdotool("mousemove", x, y, "mousedown", 1)
        for step in (10, 20):
            xdotool("sleep", 0.3, "mousemove", x + 2 * step, y + step)
        self.frames(20)
        self.button("mouseup", 1)
        self.assertEqual(self.corner(), (left + 40, top + 20))

        self.capture()
        self.button("mousedown", 1)
        self.assertEqual(self.mouse["held"], "Lantern")
        self.move_mouse(100, 0)
        self.assertLess(yaw_of(self.now["eye"]), -5)
        self.button("mouseup", 1)
        self.assertGreater(self.position("Lantern")[0], -1.4)
        self.hold("s", lambda: self.now["feet"][2] > 3.5)
        self.assertGreater(Picture("wine-window").brightness((400, 200, 900, 600)), 60)

    def test_one_window_joins_another(self):
        invitation = self.home / "invitation.txt"
        self.start(COURSE, "--render-scale", "0.25", "--host", "--name", "Host", "--invitation", invitation)
        trace = self.home / "guest.trace"
        trace.touch()
        joining = ["join", invitation.read_text().strip(), "--render-scale", "0.25", "--trace", trace]
        with subprocess.Popen([*self.launcher, *joining], env=self.environment()) as process:
            try:
                self.until(lambda: self.now.get("visitors") and '"Host"' in trace.read_text())
            finally:
                process.kill()
        self.until(lambda: self.now["visitors"] == {})
        # The guest took the keyboard with it, and Wine gives that back only for a click.
        left, top = self.corner()
        self.click_at(left + 600, top + TITLE_BAR)

    def test_a_double_click_opens_no_console_and_a_failure_shows_a_message_box(self):
        # `start` gives a program no standard handles, as Explorer gives none.
        subprocess.run(["wine", "start", "/unix", BINARY, "missing.glb"], check=True)
        box = self.find_window()
        time.sleep(1)
        Picture("wine-message-box")
        titles = [
            xdotool("getwindowname", window)
            for window in xdotool("search", "--onlyvisible", "--name", ".").split()
        ]
        self.assertEqual(titles, ["roomwalk"])
        xdotool("windowfocus", "--sync", box, "key", "Return")
