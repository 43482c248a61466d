"""The headset on runtimes and GPUs that are unlike Monado and lavapipe."""

import json
import math
import subprocess

from harness import BINARY, COURSE, Picture, xdotool
from quirks import QuirkyTest
from wearer import EYES, HeadsetTest, middle_of


class Runtimes(QuirkyTest, HeadsetTest):
    def test_it_gives_a_runtime_what_others_depend_on_and_foveates_where_the_gpu_can(self):
        self.turn_on("shading-rate")
        self.enter(COURSE, "--msaa", "4")
        self.assertEqual((set(self.noted("timelines")), set(self.noted("readable"))), ({"1"}, {"1"}))
        self.assertTrue(all(math.isfinite(float(metres)) for metres in self.noted("depth")[-1].split()))
        self.assertTrue(self.noted("foveated"))
        order = [line for line in self.log_lines() if line in ("release", "end-frame", "present")]
        first_picture = order.index("release")
        self.assertIn("present", order[first_picture:])
        pairs = set(zip(order[first_picture:], order[first_picture + 1 :]))
        self.assertEqual({before for before, line in pairs if line == "present"}, {"end-frame"})

        budget = self.now["frame_budget_ms"]
        self.turn_on("half-rate")
        self.frames()
        self.assertEqual(self.now["frame_budget_ms"], budget)

        self.until(lambda: self.now["light"] is None)
        self.frames()
        quads = len(self.noted("quad"))
        self.tap(self.left, b=True)
        self.button_place("Close")
        self.picture("headset-quad")
        self.assertGreater(len(self.noted("quad")), quads)

    def test_with_no_stage_it_stands_on_the_next_best_floor_and_keeps_its_place(self):
        self.turn_on("no-stage")
        self.enter(COURSE, "--at", "-2,0,3")
        for quirk, space in [("no-stage", "local-floor"), ("no-floor", "local")]:
            self.turn_on(quirk)
            self.until(lambda: self.noted("space")[-1] == space)
            self.seconds(1)
            self.assert_near(self.now["eye"]["position"], (-2, 1.6, 3), 0.1)
            self.assertEqual(len(self.now["pointers"]), 2)

    def test_a_gpu_that_cannot_draw_to_the_window_still_drives_the_headset_and_survives_a_reset(self):
        self.turn_on("no-present")
        self.enter(COURSE)
        self.assertIn("the window stands still", self.log.read_text())
        self.assertGreater(self.picture("headset-no-mirror").brightness(middle_of(EYES[0])), 40)
        (self.quirks / "no-present").unlink()
        self.turn_on("lose-device")
        self.until(lambda: "The GPU was reset" in self.log.read_text())
        self.frames()
        self.wait_for_hands()
        self.assertGreater(self.picture("headset-after-loss").brightness(middle_of(EYES[1])), 40)

    def test_entering_vr_uploads_the_house_over_many_frames(self):
        self.start("house")
        self.until(lambda: not self.now["is_uploading"])
        xdotool("key", "F2")
        self.until(
            lambda: self.now["mode"] == "vr" and self.now["depth_layer"] and not self.now["is_uploading"]
        )
        self.assertGreater(sum(line["mode"] == "vr" and line["is_uploading"] for line in self.lines), 3)
        self.seconds(0.5)
        self.assertGreater(Picture("headset-after-f2", 960, 540).brightness(middle_of(EYES[0])), 40)

    def test_a_hand_that_only_rests_on_an_index_controller_does_not_grip(self):
        self.enter(COURSE, "--at", "-1.5,0,3")
        self.aim(self.right, self.position("Lantern"))
        held = []
        for force in (0, 0.15, 0.4, 0.15, 0):
            self.set(self.right, touch=1, squeeze=force)
            held.append(self.pointer(self.right)["held"])
        self.assertEqual(held, [None, None, "Lantern", "Lantern", None])

    def test_the_report_has_the_runtimes_facts(self):
        path = self.folder() / "report.json"
        command = [BINARY, "doctor", "--report", path]
        subprocess.run(command, env=self.environment(), check=True, capture_output=True, timeout=300)
        facts = json.loads(path.read_text())["openxr"]
        self.assertIn("Monado", facts["runtime"])
        self.assertTrue("STAGE" in facts["session"]["spaces"] and facts["session"]["tracks_hands"], facts)
