"""Other countries' keyboards and scripts."""

import subprocess

from desk import DeskTest
from harness import COURSE, Picture, edited_course, xdotool

# X11's keycodes, by the US key in that place.
W, SEMICOLON, RIGHT_BRACKET, EQUAL = 25, 47, 35, 21


class Languages(DeskTest):
    def use_keyboard(self, layout):
        subprocess.run(["setxkbmap", layout], check=True)
        self.addCleanup(subprocess.run, ["setxkbmap", "us"])

    def test_a_french_keyboard_walks_by_place_and_is_listed_by_its_own_labels(self):
        # The first key that xdotool sends makes its keyboard the server's own.
        xdotool("key", "Escape")
        self.use_keyboard("fr")
        self.start(COURSE, "--at", "-2,0,3")
        Picture("window-french")
        self.press(SEMICOLON)
        self.choose("Settings", "Keys")
        self.until(lambda: {"Z", "Q", "S", "D"} <= self.now["menu"].keys())
        self.press("Escape")
        self.hold(W, lambda: self.now["feet"][2] < 2.5)

    def test_a_german_keyboard_has_a_key_for_later_in_the_day(self):
        xdotool("key", "Escape")
        self.use_keyboard("de")
        self.start(COURSE)
        sun, follow = self.now["sun"], self.now["follow_m"]
        self.press(RIGHT_BRACKET)
        self.assertTrue(self.now["follow_m"] > follow and self.now["sun"] == sun)
        self.press(EQUAL)
        self.assertNotEqual(self.now["sun"], sun)

    def test_names_in_other_scripts_are_drawn_in_their_own_letters(self):
        """Empty boxes would make two names of one length look the same."""
        model, hint = self.folder() / "named.glb", (400, 660, 880, 700)
        pairs = [("客厅的灯", "卧室吊灯"), ("거실 조명", "침실 전등"), ("مصباح غرفة", "فانوس كبير")]
        for number, pair in enumerate(pairs):
            pictures = []
            for name in pair:
                rename = {"Lantern": name}
                model.write_bytes(
                    edited_course(lambda node: node.update(name=rename.get(node["name"], node["name"])))
                )
                if not hasattr(self, "process"):
                    self.start(model, "--at", "-1.5,0,3")
                    self.capture()
                self.until(lambda: self.mouse["target"] == name)
                self.frames()
                pictures.append(Picture(f"window-script-{number}"))
            letters = [[min(pixel) > 200 for pixel in picture.pixels(*hint, step=1)] for picture in pictures]
            self.assertGreater(sum(a != b for a, b in zip(*letters)), 30, pair)
