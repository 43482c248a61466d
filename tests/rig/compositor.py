"""A keyboard, a mouse and an input method for the headless Wayland compositor of `rig wayland`.

`xdotool` takes the words that the real one does, so that the window's tests run unchanged.
"""

import functools
import json
import os
import socket
import struct
import subprocess
import time

KEYMAP = """xkb_keymap {
    xkb_keycodes { include "evdev" }; xkb_types { include "complete" };
    xkb_compat { include "complete" }; xkb_symbols { include "pc+us" };
};"""
ROWS = {2: "1234567890", 16: "qwertyuiop", 30: "asdfghjkl", 44: "zxcvbnm"}
KEYS = {letter: first + i for first, row in ROWS.items() for i, letter in enumerate(row)}
KEYS |= {
    "Escape": 1,
    "minus": 12,
    "equal": 13,
    "BackSpace": 14,
    "Tab": 15,
    "bracketleft": 26,
    "bracketright": 27,
}
KEYS |= {"Return": 28, "ctrl": 29, "shift": 42, "space": 57, "F1": 59, "F2": 60, "F3": 61, "F12": 88}
KEYS |= {"KP_Subtract": 74, "KP_Add": 78, "Up": 103, "Page_Up": 104, "Page_Down": 109, "Delete": 111}
MODIFIERS = {"shift": 1, "ctrl": 4}
BUTTONS = {1: 0x110, 3: 0x111}
WHEEL = {4: -1, 5: 1}
SCREEN = (1280, 720)
DISPLAY, REGISTRY = 1, 2


def swaymsg(*words):
    done = subprocess.run(["swaymsg", "--raw", "--", *map(str, words)], capture_output=True, check=True)
    return json.loads(done.stdout)


def string(text):
    data = text.encode() + b"\0"
    return struct.pack("<I", len(data)) + data + bytes(-len(data) % 4)


class Seat:
    """A Wayland client that speaks just enough of the wire protocol."""

    def __init__(self):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(f"{os.environ['XDG_RUNTIME_DIR']}/{os.environ['WAYLAND_DISPLAY']}")
        self.last_id, self.globals, self.modifiers, self.ime_serial, self.ime = DISPLAY, {}, 0, 0, None
        self.send(DISPLAY, 1, self.new_id())
        self.round_trip()
        seat = self.bind("wl_seat")
        self.keyboard = self.create("zwp_virtual_keyboard_manager_v1", seat)
        self.pointer = self.create("zwlr_virtual_pointer_manager_v1", seat)
        self.ime = self.create("zwp_input_method_manager_v2", seat)
        keymap = os.memfd_create("keymap")
        size = os.write(keymap, KEYMAP.encode() + b"\0")
        socket.send_fds(self.socket, [struct.pack("<IHHII", self.keyboard, 0, 16, 1, size)], [keymap])
        self.round_trip()

    def new_id(self):
        self.last_id += 1
        return self.last_id

    def send(self, target, opcode, *arguments):
        body = b"".join(item if isinstance(item, bytes) else struct.pack("<i", item) for item in arguments)
        self.socket.sendall(struct.pack("<IHH", target, opcode, 8 + len(body)) + body)

    def bind(self, interface):
        self.send(REGISTRY, 0, self.globals[interface], string(interface), 1, self.new_id())
        return self.last_id

    def create(self, manager, seat):
        self.send(self.bind(manager), 0, seat, self.new_id())
        return self.last_id

    def round_trip(self):
        callback, source = self.new_id(), None
        self.send(DISPLAY, 0, callback)
        while source != callback:
            source, opcode, size = struct.unpack("<IHH", self.socket.recv(8, socket.MSG_WAITALL))
            body = self.socket.recv(size - 8, socket.MSG_WAITALL) if size > 8 else b""
            assert (source, opcode) != (DISPLAY, 0), body
            if (source, opcode) == (REGISTRY, 0):
                name, length = struct.unpack_from("<II", body)
                self.globals[body[8 : 7 + length].decode()] = name
            self.ime_serial += (source, opcode) == (self.ime, 5)

    def key(self, name, is_down):
        self.send(self.keyboard, 1, now(), KEYS[name], int(is_down))
        if name in MODIFIERS:
            self.modifiers = (
                self.modifiers | MODIFIERS[name] if is_down else self.modifiers & ~MODIFIERS[name]
            )
            self.send(self.keyboard, 2, self.modifiers, 0, 0, 0)

    def point(self, opcode, *arguments):
        self.send(self.pointer, opcode, now(), *arguments)
        self.send(self.pointer, 4)

    def commit_text(self, text):
        """As an input method does, once its user has chosen the characters."""
        self.round_trip()
        self.send(self.ime, 0, string(text))
        self.send(self.ime, 3, self.ime_serial)
        self.round_trip()


def now():
    return int(time.monotonic() * 1000) % 2**31


@functools.cache
def the_seat():
    return Seat()


def xdotool(command, *words):
    seat, words = the_seat(), [word for word in words if word not in ("--", "--sync")]
    changes = {"down": [True], "up": [False]}.get(
        command.removeprefix("key").removeprefix("mouse"), [True, False]
    )
    if command in ("key", "keydown", "keyup"):
        for chord in words:
            names = chord.replace("plus", "shift+equal").split("+")
            for is_down in changes:
                for name in names:
                    seat.key(name, is_down)
    elif command == "click" and words[0] in WHEEL:
        seat.point(7, 0, 15 * 256 * WHEEL[words[0]], WHEEL[words[0]])
    elif command in ("click", "mousedown", "mouseup"):
        for is_down in changes:
            seat.point(2, BUTTONS[words[0]], int(is_down))
    elif command == "mousemove":
        seat.point(1, *words, *SCREEN)
    elif command == "mousemove_relative":
        seat.point(0, *(256 * counts for counts in words))
    else:
        raise NotImplementedError(command)
    seat.round_trip()
