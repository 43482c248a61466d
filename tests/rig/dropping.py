"""Plays the parts of a file manager, which drops a file by XDND, and of a window manager."""

import ctypes as c
import struct
from pathlib import Path

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
EVENT_BYTES = 192


def call(name, *arguments):
    function = getattr(c.CDLL("libX11.so.6"), name)
    function.restype = c.c_ulong
    return function(*[c.c_ulong(a) if isinstance(a, int) else a for a in arguments])


def press_close_button(window: int) -> None:
    display = call("XOpenDisplay", None)
    protocols, delete = (
        call("XInternAtom", display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW")
    )
    event = struct.pack("iLiPLLi2l", CLIENT_MESSAGE, 0, 1, display, window, protocols, 32, delete, 0)
    call("XSendEvent", display, window, 0, 0, event.ljust(EVENT_BYTES, b"\0"))
    call("XCloseDisplay", display)


def drop(path: Path, window: int) -> None:
    display = call("XOpenDisplay", None)
    source = call("XCreateSimpleWindow", display, call("XDefaultRootWindow", display), 0, 0, 1, 1, 0, 0, 0)

    def atom(name):
        return call("XInternAtom", display, name.encode(), 0)

    def send(kind, layout, *fields):
        event = struct.pack(f"iLiP{layout}", kind, 0, 1, display, *fields).ljust(EVENT_BYTES, b"\0")
        call("XSendEvent", display, window, 0, 0, event)
        call("XFlush", display)

    def message(name, *data):
        send(CLIENT_MESSAGE, "LLi5l", window, atom(name), 32, source, *data)

    call("XSetSelectionOwner", display, atom("XdndSelection"), source, 0)
    message("XdndEnter", 5 << 24, atom("text/uri-list"), 0, 0)
    message("XdndPosition", 0, 100 << 16 | 100, 0, atom("XdndActionCopy"))
    event = c.create_string_buffer(EVENT_BYTES)
    while struct.unpack_from("i", event)[0] != SELECTION_REQUEST:
        call("XNextEvent", display, event)
    *_, requestor, selection, target, place, time = struct.unpack_from("iLiP6L", event)
    uri = f"{path.as_uri()}\r\n".encode()
    call("XChangeProperty", display, requestor, place, target, 8, 0, uri, len(uri))
    send(SELECTION_NOTIFY, "5L", requestor, selection, target, place, time)
    message("XdndDrop", 0, 0, 0, 0)
    call("XCloseDisplay", display)
