"""Bare hands. Monado's simulated fingers cannot pinch, so the layer gives the joints."""

import math
import struct

from harness import COURSE, add, rotate
from headset import IDENTITY
from quirks import QuirkyTest
from wearer import HeadsetTest

INDEX_KNUCKLE = 7
PALM_TO_FACE = (0, math.sqrt(0.5), -math.sqrt(0.5), 0)
RIGHT_SHOULDER = (0.15, 1.42, 0.08)


def finger(x, bend):
    """Five joints. Each beyond the knuckle is bent by so many degrees more."""
    places = [(x / 2, 0, 0.035), (x, 0, -0.025)]
    for number, length in enumerate((0.04, 0.025, 0.02), 1):
        angle = math.radians(bend * number)
        places.append(add(places[-1], (0, -math.sin(angle), -math.cos(angle)), length))
    return places


def joints(knuckle, shape="open", rotation=IDENTITY, side=1):
    """Each joint's place is given from the palm: the fingers point along -Z, and the back of the hand faces +Y."""
    bends = {"open": [8] * 4, "pinch": [35, 12, 10, 8], "fist": [75] * 4}[shape]
    fingers = [finger(x, bend) for x, bend in zip((-0.025, -0.005, 0.015, 0.033), bends)]
    root = (-0.025, -0.01, 0.03)
    tip = (-0.075, -0.025, -0.035) if shape == "open" else add(fingers[0][-1], (-0.005, -0.005, 0))
    thumb = [add(root, add(tip, root, -1), share) for share in (0, 0.4, 0.75, 1)]
    places = [(side * x, y, z) for x, y, z in [(0, 0, 0), (0, 0, 0.05), *thumb, *sum(fingers, [])]]
    palm = add(knuckle, rotate(rotation, places[INDEX_KNUCKLE]), -1)
    return b"".join(struct.pack("<7f", *rotation, *add(palm, rotate(rotation, place))) for place in places)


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
        self.hands = {"left": joints((-0.1, 1.3, -0.5), side=-1)}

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
            self.show(left=joints((-0.1, 1.4, -0.5), shape, PALM_TO_FACE, -1))
        close = self.button_place("Close")
        self.picture("headset-bare-hands")
        self.pinch_at(close)
        self.assertEqual(self.now["menu"], {})

        self.pinch_at((-2.5, 0, 2))
        self.until(lambda: self.now["feet"][0] < -2)
