"""Runs the real binary under the validation layers, and follows it through its trace."""

import functools
import json
import math
import os
import re
import signal
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import compositor

PROJECT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("ROOMWALK", PROJECT / "target/debug/roomwalk")
PICTURES = Path(os.environ.get("ROOMWALK_PICTURES", PROJECT / "target/test-pictures"))
COURSE = PROJECT / "tests/data/course.glb"
# Shared by the tests of one run, so that each scene's light is solved once.
CACHE = tempfile.TemporaryDirectory()
IS_WAYLAND = "WAYLAND_DISPLAY" in os.environ
# Only ever waited out by a test that fails.
PATIENCE_S = int(os.environ.get("ROOMWALK_PATIENCE_S", 90))


def add(a, b, scale=1.0):
    return tuple(x + scale * y for x, y in zip(a, b, strict=True))


def rotate(q, v):
    def cross(a, b):
        return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])

    twice = add((0, 0, 0), cross(q[:3], v), 2)
    return add(add(v, twice, q[3]), cross(q[:3], twice))


def forward(pose):
    return rotate(pose["rotation"], (0, 0, -1))


def yaw_of(pose):
    x, _, z = forward(pose)
    return math.degrees(math.atan2(-x, -z))


def turned(yaw=0.0, pitch=0.0):
    """A rotation by degrees to the left, then up."""
    y, p = math.radians(yaw) / 2, math.radians(pitch) / 2
    return (
        math.cos(y) * math.sin(p),
        math.sin(y) * math.cos(p),
        -math.sin(y) * math.sin(p),
        math.cos(y) * math.cos(p),
    )


def angles_to(origin, target):
    x, y, z = add(target, origin, -1)
    return math.degrees(math.atan2(-x, -z)), math.degrees(math.atan2(y, math.hypot(x, z)))


def degrees_between(a, b):
    return math.degrees(2 * math.acos(min(1.0, abs(sum(x * y for x, y in zip(a, b, strict=True))))))


def edited_course(edit):
    """The course's bytes, once `edit` has been called on each named node."""
    data = COURSE.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20:end])
    for node in document["nodes"]:
        if "name" in node:
            edit(node)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return (
        struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(data[end:]), len(text), b"JSON")
        + text
        + data[end:]
    )


def xdotool(*words):
    if IS_WAYLAND:
        return compositor.xdotool(*words)
    done = subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True, timeout=PATIENCE_S)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


class Picture:
    """Part of the screen, also saved for people to look at."""

    def __init__(self, name, width=1280, height=720):
        PICTURES.mkdir(parents=True, exist_ok=True)
        path = PICTURES / f"{name}.png"
        on_x11 = ["import", "-window", "root", "-crop", f"{width}x{height}+0+0"]
        subprocess.run(
            [*(["grim", "-g", f"0,0 {width}x{height}"] if IS_WAYLAND else on_x11), path], check=True
        )
        self.width = width
        self.bytes = subprocess.run(["magick", path, "-depth", "8", "rgb:-"], capture_output=True).stdout

    def pixels(self, left, top, right, bottom, step=2):
        for y in range(top, bottom, step):
            for x in range(left, right, step):
                at = 3 * (y * self.width + x)
                yield self.bytes[at : at + 3]

    def share(self, box, test):
        matches = [bool(test(*pixel)) for pixel in self.pixels(*box)]
        return sum(matches) / len(matches)

    def difference(self, other, box):
        """The mean, in levels out of 255."""
        pairs = zip(b"".join(self.pixels(*box)), b"".join(other.pixels(*box)), strict=True)
        differences = [abs(a - b) for a, b in pairs]
        return sum(differences) / len(differences)

    def brightness(self, box):
        levels = [sum(pixel) / 3 for pixel in self.pixels(*box)]
        return sum(levels) / len(levels)


class AppTest(unittest.TestCase):
    maxDiff = None
    stopped = ()
    launcher = (BINARY,)

    def folder(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    @functools.cached_property
    def home(self):
        """Where this test's settings, layouts and saved files go."""
        return self.folder()

    def environment(self):
        return os.environ | {
            "ROOMWALK_VALIDATE": "1",
            "ROOMWALK_CACHE": CACHE.name,
            "ROOMWALK_HOME": self.home,
        }

    def start(self, *arguments):
        if IS_WAYLAND:
            # A window that opens on a seat with no keyboard or pointer is slow to take them.
            compositor.the_seat()
        folder = self.folder()
        self.log = folder / "log"
        (folder / "trace").touch()
        self.trace = self.enterContext(open(folder / "trace"))
        self.lines, self.objects, self.doors, self.unread = [], {}, {}, ""
        with open(self.log, "w") as log:
            self.process = subprocess.Popen(
                [*self.launcher, *map(str, arguments), "--trace", folder / "trace"],
                stdout=log,
                stderr=log,
                env=self.environment(),
            )
        # One that will not quit must not be left in the next test's way.
        self.addCleanup(self.process.kill)
        self.addCleanup(self.stop, self.process, self.log)
        self.frames(2)
        if not IS_WAYLAND:
            self.window = self.find_window()
            xdotool("windowfocus", "--sync", self.window)

    def find_window(self):
        return xdotool("search", "--sync", "--all", "--pid", self.process.pid, "--name", "roomwalk").split()[
            0
        ]

    def ask_to_quit(self, process, by):
        process.send_signal(by)

    def stop(self, process=None, log=None, by=signal.SIGINT):
        process, log = process or self.process, log or self.log
        if process in self.stopped:
            return
        self.stopped += (process,)
        self.ask_to_quit(process, by)
        status = process.wait(PATIENCE_S)
        complaint = r".*(?:(?:Vulkan|OpenXR) validation:|VALID_(?:ERROR|WARNING)|warning:|panicked).*"
        self.assertEqual(re.findall(complaint, log.read_text()), [])
        self.assertEqual(status, 0 if by == signal.SIGINT else -by, log.read_text())

    @property
    def now(self):
        return self.lines[-1]

    def position(self, name):
        return self.objects[name]["position"]

    def read(self):
        *whole, self.unread = (self.unread + self.trace.read()).split("\n")
        for line in map(json.loads, whole):
            if self.lines and line["scene"] != self.now["scene"]:
                self.objects, self.doors = {}, {}
            self.lines.append(line)
            self.objects.update(line["objects"])
            self.doors.update(line["doors"])

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while self.read() or not (self.lines and condition()):
            self.assertIsNone(self.process.poll(), self.log.read_text())
            self.assertLess(time.monotonic(), deadline, f"{self.lines[-1:]}\n{self.log.read_text()}")
            time.sleep(0.01)

    def frames(self, count=4):
        """Long enough for input that has been sent to show."""
        self.read()
        seen = len(self.lines)
        self.until(lambda: len(self.lines) >= seen + count)

    def seconds(self, simulated):
        self.frames(2)
        since = self.now["t"]
        self.until(lambda: self.now["t"] >= since + simulated)

    def settle(self):
        """Until the light is final, and has faded in."""
        self.until(lambda: self.now["is_lit"] and self.now["light"] is None)
        self.seconds(1.5)

    def button_place(self, label):
        """In the window's pixels, or in VR in the scene."""
        self.until(lambda: label in self.now["menu"])
        self.frames(2)
        return self.now["menu"][label]

    def assert_near(self, a, b, within):
        self.assertLessEqual(math.dist(a, b), within, f"{a} is not {b}")
