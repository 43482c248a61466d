"""A headset, with its mirror on Wayland."""

from compositor import swaymsg
from harness import COURSE
from wearer import HeadsetTest


class Mirror(HeadsetTest):
    def test_a_hidden_mirror_does_not_stall_the_headset(self):
        self.enter(COURSE, "--at", "-2,0,3")
        swaymsg("workspace", "other")
        self.addCleanup(swaymsg, "workspace", "back_and_forth")
        self.frames(40)
        self.set(self.left, stick=(0, 1))
        self.until(lambda: self.now["feet"][2] < 2.5)
