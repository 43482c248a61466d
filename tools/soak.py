"""Uses a real window at random, and prints its memory minute by minute. Exits 1 if that does not level off.

How much is in use depends on what has been done to the scene. So growth with time is judged in one state that it keeps
coming back to: at rest in the hockey room.

usage: scripts/rig desktop python3 tools/soak.py ROOMWALK [MINUTES [SEED]]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Every job that has a key: walking, editing, measuring, the sun, the plans, the menu and a screenshot.
TAPS = "f v g x r n n h BackSpace z z y t Tab Page_Up Page_Down p k j b u l m Escape F1 F3 F12".split()
TAPS += "bracketleft bracketright comma period plus minus".split()
HELD = "w w w a s d space c q e".split()
# Of all moves. The house comes most often, since it has the most to do.
SCENE_CHANGES, SCENES = 0.01, "1112233"
MINUTES_BETWEEN_RESTS, SECONDS_AT_REST = 3, 12
# The last third's memory at rest may be this much above the middle third's. The first is for the caches to fill.
GROWTH = 1.05


def xdotool(*words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True, timeout=60, stdout=subprocess.DEVNULL)


def move(choices: random.Random) -> None:
    look = ["mousemove_relative", "--", choices.randint(-300, 300), choices.randint(-60, 60)]
    button, key = choices.choice([1, 1, 3]), choices.choice(HELD)
    moves: list[list[object]] = [
        ["key", choices.choice(TAPS)],
        ["key", choices.choice(TAPS)],
        ["keydown", key, "sleep", choices.uniform(0.1, 0.8), "keyup", key],
        ["mousedown", button, "sleep", 0.2, *look, "sleep", 0.2, "mouseup", button],
        [*look],
    ]
    xdotool(*(["key", choices.choice(SCENES)] if choices.random() < SCENE_CHANGES else choices.choice(moves)))
    time.sleep(0.1)


def resident_mib(process: int) -> int:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


def resident_at_rest(process: int) -> int:
    """It then goes back to the house."""
    xdotool("key", "Escape", "Escape", "3", "search", "--sync", "--name", "hockey")
    time.sleep(SECONDS_AT_REST)
    resident = resident_mib(process)
    xdotool("key", "1")
    return resident


def soak(roomwalk: str, minutes: int, seed: int) -> list[int]:
    """The memory at each rest, in MiB."""
    choices, rests = random.Random(seed), []
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"ROOMWALK_HOME": home, "ROOMWALK_CACHE": home}
        with subprocess.Popen([roomwalk], env=environment, stderr=subprocess.DEVNULL) as window:
            try:
                xdotool(
                    "search", "--sync", "--name", "roomwalk", "windowsize", 480, 360, "windowfocus", "--sync"
                )
                started = time.monotonic()
                for minute in range(1, minutes + 1):
                    xdotool("mousemove", 240, 180)
                    end, peak = started + 60 * minute, 0
                    while time.monotonic() < end:
                        move(choices)
                        if window.poll() is not None:
                            sys.exit(f"roomwalk stopped with status {window.returncode}")
                        peak = max(peak, resident_mib(window.pid))
                    print(f"minute {minute}: at most {peak} MiB", flush=True)
                    if minute % MINUTES_BETWEEN_RESTS == 0:
                        rests.append(resident_at_rest(window.pid))
                        print(f"at rest: {rests[-1]} MiB", flush=True)
            finally:
                window.terminate()
    return rests


if __name__ == "__main__":
    length, first_seed = [*map(int, sys.argv[2:]), *[30, 1][len(sys.argv) - 2 :]]
    found = soak(sys.argv[1], length, first_seed)
    first, middle, last = (max(found[i * len(found) // 3 : (i + 1) * len(found) // 3]) for i in range(3))
    print(f"the most at rest in each third: {first}, {middle} and {last} MiB")
    sys.exit(last > GROWTH * max(first, middle))
