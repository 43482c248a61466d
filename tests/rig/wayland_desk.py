"""What only Wayland shows. The window's own tests run there too."""

import json

from compositor import swaymsg, the_seat
from desk import DeskTest
from harness import COURSE, Picture


class Wayland(DeskTest):
    def test_a_hidden_window_holds_nothing_up_and_a_resized_one_is_drawn_whole(self):
        self.start(COURSE, "--at", "-2,0,3")
        Picture("wayland-help")
        swaymsg("workspace", "other")
        self.seconds(3)
        swaymsg("workspace", "back_and_forth")
        swaymsg("floating enable, resize set 800 600, move position 0 0")
        self.frames(10)
        self.hold("w", lambda: self.now["feet"][2] < 2.5)
        self.assertGreater(Picture("wayland-resized").brightness((500, 100, 800, 500)), 80)

    def test_a_name_is_typed_through_an_input_method(self):
        layout = self.folder() / "layout.json"
        self.start(COURSE, "--layout", layout)
        self.press("m")
        self.choose("Layouts", "Name")
        self.frames()
        the_seat().commit_text("居間の案")
        self.frames()
        Picture("wayland-ime")
        self.press("Return")
        self.until(lambda: self.now["layout"] == "居間の案")
        self.stop()
        self.assertEqual(json.loads(layout.read_text())["alternatives"][0]["name"], "居間の案")
