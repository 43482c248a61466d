"""Building with the mouse."""

from desk import DeskTest
from harness import Picture


class Building(DeskTest):
    def click_floor(self, x, z):
        self.click_at(*self.pixel_of((x, 0, z)))
        self.until(lambda: self.now["loading"] is None)

    def test_a_flat_is_drawn_on_a_blank_plot_and_a_wall_of_it_is_pushed(self):
        self.start("blank")
        self.choose("Toolbar: Build")
        self.until(lambda: self.now["plan_height"])
        self.seconds(1)
        for corner in [(-4, -3), (4, -3), (4, 3), (-4, 3), (-4, -3), (0, -3), (0, 3)]:
            self.click_floor(*corner)
        self.until(lambda: self.now["build"]["rooms"] == 2)
        self.choose("Door")
        self.click_floor(0, 1)
        self.choose("Window")
        self.click_floor(-2, 3)
        self.choose("Change")
        self.until(lambda: self.now["build"]["changes"] == 7)
        Picture("build-plan")

        self.drag(self.pixel_of((0, 0, -1.5)), self.pixel_of((1, 0, -1.5)))
        self.until(lambda: "Area: 2" in str(self.now["build"]["readout"]))
        Picture("build-pushed")
        self.choose("Undo", "Undo", "Undo")
        self.until(lambda: self.now["build"]["changes"] == 5)
