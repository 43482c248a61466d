"""Notes, daylight and the Share page, by mouse."""

import zipfile

from desk import DeskTest
from dropping import press_close_button
from harness import PATIENCE_S, PROJECT, Picture, xdotool

COTTAGE = PROJECT / "tests/data/troubles/plain.glb"


class HandingOn(DeskTest):
    def test_a_note_is_pinned_and_saved_as_bcf_and_daylight_is_mapped_and_read(self):
        self.start(COTTAGE, "--at", "-2,0,-1.5", "--facing", "180", "--render-scale", "0.25")
        self.choose("Toolbar: Notes")
        self.until(lambda: "Continue" in self.now["menu"])
        Picture("window-name")
        self.enter("Your name", "Architect")
        self.choose("Pin a note")
        self.click_at(*self.pixel_of((-2.6, 0.6, 3)))
        self.until(lambda: "Title" in self.now["menu"])
        self.frames()
        # The title has the keyboard at once, so its letters are no controls.
        feet = self.now["feet"]
        xdotool("type", "Lower sill")
        self.press("Return")
        self.assert_near(self.now["feet"], feet, 0.001)
        self.enter("Comment", "Agreed")
        self.assertEqual(self.now["notes"], ["Lower sill"])
        Picture("window-note")

        self.choose("Toolbar: Daylight")
        floor = self.pixel_of((-2.2, 0, 2.3))
        self.move_to(*floor)
        self.until(lambda: self.now["daylight_factor"])
        self.assertTrue(1 < self.now["daylight_factor"] < 10, self.now["daylight_factor"])
        box = (floor[0] - 60, floor[1] - 90, floor[0] + 60, floor[1] - 50)
        self.assertGreater(Picture("window-daylight").share(box, lambda r, g, b: g > 1.2 * b), 0.5)

        self.choose("Toolbar: Share", "The notes, as BCF", "Plans, as PDF")
        notes, plans = self.home / "plain - Notes.bcf", self.home / "plain - Plans.pdf"
        self.until(lambda: notes.exists() and plans.exists())
        with zipfile.ZipFile(notes) as archive:
            files = {name.split(".")[-1]: archive.read(name) for name in archive.namelist()}
        self.assertTrue(b"Agreed" in files["bcf"] and files["png"].startswith(b"\x89PNG"))

    def test_the_close_button_asks_while_saving_fails_and_keeps_what_is_being_typed(self):
        layout = self.folder() / "cottage.json"
        self.start(
            COTTAGE,
            "--name",
            "Architect",
            "--layout",
            layout,
            "--at",
            "-2,0,-1.5",
            "--facing",
            "180",
            "--render-scale",
            "0.25",
        )
        self.until(layout.exists)
        layout.chmod(0o444)
        self.choose("Toolbar: Notes", "Pin a note")
        self.click_at(*self.pixel_of((-2.6, 0.6, 3)))
        self.until(lambda: "Save a copy…" in self.now["menu"])
        Picture("window-not-saved")
        press_close_button(int(self.window))
        self.until(lambda: "Stay" in self.now["menu"])
        Picture("window-before-quitting")

        self.choose("Stay")
        layout.chmod(0o644)
        self.until(lambda: "Save a copy…" not in self.now["menu"])
        self.choose("Toolbar: Notes", "1. Note 1", "Text")
        xdotool("type", "Half a thought")
        press_close_button(int(self.window))
        self.assertEqual(self.process.wait(PATIENCE_S), 0)
        self.assertIn("Half a thought", layout.read_text())
