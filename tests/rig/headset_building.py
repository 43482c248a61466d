"""Building from inside the headset."""

from harness import PROJECT
from wearer import HeadsetTest


class Building(HeadsetTest):
    def menu(self, *labels):
        self.set(self.left, position=(-0.1, 1.35, -0.5))
        self.tap(self.left, b=True)
        self.choose(*labels)

    def pull_at(self, point):
        self.aim(self.right, point)
        self.tap(self.right, trigger=1)
        self.until(lambda: self.now["loading"] is None)

    def test_a_wall_is_drawn_given_a_window_pushed_and_removed(self):
        self.enter("blank", "--at", "0,0,0", "--facing", "0")
        self.menu("Build", "Wall")
        self.pull_at((-2, 0, -3))
        self.aim(self.right, (2, 0, -3))
        self.picture("headset-drawing-a-wall")
        self.pull_at((2, 0, -3))
        self.tap(self.right, squeeze=1)
        self.menu("Build", "Window")
        self.pull_at((0, 1.5, -2.9))
        self.until(lambda: self.now["build"]["changes"] == 2)

        self.menu("Build", "Change")
        self.aim(self.right, (1.4, 1.3, -2.9))
        self.set(self.right, trigger=1)
        self.set(self.right, position=(0.2, 1.3, -0.7))
        self.assertLess(self.now["build"]["ghost"][2], -3.1)
        self.picture("headset-pushing-a-wall")
        self.set(self.right, trigger=0)
        self.until(lambda: self.now["loading"] is None)
        self.pull_at((1.4, 1.3, -3.2))
        self.picture("headset-build")
        self.choose("Remove")
        self.until(lambda: self.now["build"]["changes"] == 0)

    def test_a_room_is_staged(self):
        self.enter(PROJECT / "tests/data/exports/plain.ifc", "--at", "2,0,-1.5", "--facing", "0")
        self.menu("Stage", "Stage this room")
        self.until(lambda: len(self.objects) > 4)
        self.picture("headset-staged")
