"""A keyboard and mouse, through xdotool."""

import math

from harness import AppTest, add, angles_to, forward, rotate, xdotool, yaw_of

DEGREES_A_COUNT = math.degrees(0.002)
# The tools that the toolbar shows once their task is chosen.
TASKS = {
    "Look": ("Dollhouse", "Plan", "Views", "Sun", "Appearance"),
    "Change": ("Select", "Arrange", "Furniture", "Finishes", "Build", "Stage", "Layouts"),
    "Check": ("Measure", "Person", "Daylight", "Trades", "Quantities", "Compare"),
    "Hand on": ("Notes", "Photo", "Share", "Meeting"),
}


class DeskTest(AppTest):
    def press(self, *keys):
        xdotool("key", *keys)
        self.frames()

    def hold(self, key, condition):
        xdotool("keydown", key)
        try:
            self.until(condition)
        finally:
            xdotool("keyup", key)
        self.seconds(0.3)

    def button(self, change, number):
        xdotool(change, number)
        if change == "mousedown":
            self.addCleanup(xdotool, "mouseup", number)
        self.frames()

    def move_to(self, x, y):
        xdotool("mousemove", x, y)
        self.frames()

    def click_at(self, x, y):
        self.move_to(x, y)
        self.button("click", 1)

    def choose(self, *labels):
        for label in labels:
            for task, tools in TASKS.items():
                if label.removeprefix("Toolbar: ") in set(tools) - {label} and label not in self.now["menu"]:
                    self.choose(f"Toolbar: {task}")
            self.click_at(*map(round, self.button_place(label)))

    def drag(self, start, end):
        xdotool("mousemove", *map(round, start))
        self.frames(2)
        self.button("mousedown", 1)
        for share in (0.5, 1):
            xdotool("mousemove", *(round(a + share * (b - a)) for a, b in zip(start, end, strict=True)))
            self.frames(2)
        self.button("mouseup", 1)

    def enter(self, field, text):
        """Types over what a field holds."""
        self.choose(field)
        xdotool("key", "ctrl+a", "type", "--", text)
        self.press("Return")

    def pixel_of(self, point, width=1280, height=720):
        eye = self.now["eye"]
        back = (*(-part for part in eye["rotation"][:3]), eye["rotation"][3])
        x, y, z = rotate(back, add(point, eye["position"], -1))
        shown = self.now["plan_height"] or 2 * math.tan(math.radians(30)) * -z
        scale = height / shown
        return round(width / 2 + x * scale), round(height / 2 - y * scale)

    def capture(self):
        self.click_at(640, 300)

    def move_mouse(self, x, y):
        xdotool("mousemove_relative", "--", round(x), round(y))
        self.frames()

    def look_at(self, point):
        eye = self.now["eye"]
        yaw, pitch = angles_to(eye["position"], point)
        left, up = (yaw - yaw_of(eye) + 180) % 360 - 180, pitch - math.degrees(math.asin(forward(eye)[1]))
        self.move_mouse(-left / DEGREES_A_COUNT, -up / DEGREES_A_COUNT)

    def resize(self, width, height):
        xdotool("windowsize", "--sync", self.window, width, height)
        self.frames()

    @property
    def mouse(self):
        return self.now["pointers"]["mouse"]
