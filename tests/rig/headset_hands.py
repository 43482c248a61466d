"""Bare hands. Monado's simulated fingers cannot pinch, so the layer gives the joints."""

import math
import struct

from harness import COURSE, add, rotate
from headset import IDENTITY
from quirks import QuirkyTest
from wearer import HeadsetTest

JOINTS, THUMB_TIP, INDEX_KNUCKLE = 26, 5, 7
INDEX_TIP, *OTHER_TIPS = 10, 15, 20, 25
PALM_TO_FACE = (-math.sqrt(0.5), 0, 0, math.sqrt(0.5))
RIGHT_SHOULDER = (0.15, 1.42, 0.08)


def joints(knuckle, shape="open", rotation=IDENTITY):
    """Each joint's place is given from the palm: the fingers point along -Z, and the back of the hand faces +Y."""
    reach = (0, -0.03, -0.02) if shape == "fist" else (0, 0, -0.11)
    places = dict.fromkeys([INDEX_TIP, *OTHER_TIPS], reach) | {INDEX_KNUCKLE: (0, 0, -0.03)}
    places[THUMB_TIP] = add(reach, (0, -0.07 if shape == "open" else -0.01, 0))
    palm = add(knuckle, rotate(rotation, places[INDEX_KNUCKLE]), -1)
    poses = ((*rotation, *add(palm, rotate(rotation, places.get(i, (0, 0, 0))))) for i in range(JOINTS))
    return b"".join(struct.pack("<7f", *pose) for pose in poses)


class BareHands(QuirkyTest, HeadsetTest):
    def show(self, **hands):
        self.hands |= hands
        (self.quirks / "draft").write_bytes(self.hands["left"] + self.hands["right"])
        (self.quirks / "draft").rename(self.quirks / "hands")
        self.frames()

    def knuckle_towards(self, point):
        """Of a right hand at arm's length, whose ray meets a point in the scene."""
        in_room = add(add(point, self.now["eye"]["position"], -1), self.headset.position)
        way = add(in_room, RIGHT_SHOULDER, -1)
        return add(RIGHT_SHOULDER, way, 0.3 / math.hypot(*way))

    def pinch_at(self, point):
        for shape in ("open", "pinch", "open"):
            self.show(right=joints(self.knuckle_towards(point), shape))

    def test_a_pinch_drags_teleports_and_works_the_menu_and_a_fist_grips(self):
        self.enter(COURSE, "--at", "-1.5,0,3")
        self.left.tracked = False
        self.set(self.right, tracked=False)
        self.assertEqual(self.now["pointers"], {})
        self.hands = {"left": joints((-0.1, 1.3, -0.5))}

        home = self.position("Lantern")
        knuckle = self.knuckle_towards(home)
        self.show(right=joints(knuckle))
        self.assertEqual(self.pointer(self.right)["target"], "Lantern")
        self.show(right=joints(knuckle, "fist"))
        self.assertEqual((self.pointer(self.right)["held"], self.position("Lantern")), ("Lantern", home))
        for shape, shift in [("open", 0), ("pinch", 0), ("pinch", 0.05), ("open", 0.05)]:
            self.show(right=joints(add(knuckle, (shift, 0, 0)), shape))
        self.assertGreater(self.position("Lantern")[0], home[0] + 0.2)

        for shape in ("pinch", "open"):
            self.show(left=joints((-0.1, 1.4, -0.5), shape, PALM_TO_FACE))
        close = self.button_place("Close")
        self.picture("headset-bare-hands")
        self.pinch_at(close)
        self.assertEqual(self.now["menu"], {})

        self.pinch_at((-2.5, 0, 2))
        self.until(lambda: self.now["feet"][0] < -2)
