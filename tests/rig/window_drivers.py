"""The window on drivers that are unlike lavapipe."""

from desk import DeskTest
from harness import COURSE, Picture
from quirks import QuirkyTest

B8G8R8A8_UNORM = "44"
VIEW = (COURSE, "--at", "-2,0,3", "--render-scale", "1")
WHOLE_WINDOW = (0, 0, 1280, 640)


class Drivers(QuirkyTest, DeskTest):
    def settled_picture(self, name):
        self.press("F1")
        self.settle()
        return Picture(name)

    def test_a_window_with_no_srgb_format_or_a_larger_picture_looks_the_same(self):
        self.start(*VIEW)
        usual = self.settled_picture("window-srgb")
        self.stop()
        self.turn_on("no-srgb")
        self.start(*VIEW[:-1], "1.3")
        self.assertLess(self.settled_picture("window-unorm").difference(usual, WHOLE_WINDOW), 2)
        self.assertEqual(
            (self.noted("swapchain")[-1], round(self.now["render_scale"], 2)), (B8G8R8A8_UNORM, 1.3)
        )
        self.assertGreater(int(self.noted("pipeline-cache")[-1]), 0)

    def test_a_driver_such_as_macos_has_is_asked_for_and_kept_within_what_it_offers(self):
        self.turn_on("portability")
        self.start(*VIEW, "--msaa", "4")
        self.hold("w", lambda: self.now["feet"][2] < 2.5)
        self.assertEqual(
            (set(self.noted("enumerates-portability")), self.noted("surface-on-main-thread")), ({"1"}, ["1"])
        )

    def test_a_lost_device_is_made_again_until_it_is_lost_too_often(self):
        self.start(*VIEW)
        before = self.settled_picture("window-before-loss")
        for losses in range(1, 4):
            self.turn_on("lose-device")
            self.until(lambda: self.log.read_text().count("The GPU was reset") == losses)
            self.frames()
        self.assertLess(Picture("window-after-loss").difference(before, (0, 170, 1280, 640)), 2)
        self.hold("w", lambda: self.now["feet"][2] < 2.5)
        self.turn_on("lose-device")
        self.stopped += (self.process,)
        self.assertEqual(self.process.wait(60), 1)
        self.assertIn("the GPU keeps failing", self.log.read_text())

    def test_uploads_are_staged_in_the_cpus_memory_and_not_in_the_little_of_the_gpus_that_it_sees(self):
        self.turn_on("small-bar")
        self.start("house")
        self.until(lambda: not self.now["is_uploading"])
        in_bar, in_cpu = (sum(map(int, self.noted(f"memory-{kind}"))) >> 20 for kind in (1, 2))
        self.assertTrue(in_bar <= 32 and in_cpu > 0, (in_bar, in_cpu))
