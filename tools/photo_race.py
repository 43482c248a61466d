"""Times photos beside Cycles with its denoiser, on the same cores, and gives the error of each.

usage: photo_race.py ROOMWALK MODEL VIEWS.json SAMPLES
Run it with a Python that has `bpy`. The references are those of `compare.py --close-up`. Our time is the whole
command's, with its reading of the model and its learning of the light. Cycles' is that of its rendering alone.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compare import CLOSE_UP_ROWS, blocks, errors, shot_command, summary

roomwalk, model, views_name, samples = sys.argv[1:]
views_file = Path(views_name)
path = json.loads(views_file.read_text())
with tempfile.TemporaryDirectory() as scratch:
    cycles = [sys.executable, str(Path(__file__).with_name("cycles_reference.py")), model, views_name]
    printed = subprocess.check_output([*cycles, f"{scratch}/cycles", samples, "1"], text=True)
    their_seconds = json.loads([line for line in printed.splitlines() if line.startswith("[")][-1])
    for i, view in enumerate(path["views"]):
        command = shot_command(roomwalk, model, view, path["fov_y_degrees"], Path(f"{scratch}/ours-{i}.hdr"))
        began = time.monotonic()
        subprocess.run([*command, "--photo"], check=True, capture_output=True)
        seconds = {"ours": round(time.monotonic() - began, 1), "cycles": their_seconds[i]}
        reference = blocks(views_file.with_name(f"{views_file.stem}-{i}.hdr"), CLOSE_UP_ROWS)
        for name, own in seconds.items():
            error = summary(errors(blocks(Path(f"{scratch}/{name}-{i}.hdr"), CLOSE_UP_ROWS), reference))
            print(json.dumps({"view": view["name"], "renderer": name, "seconds": own, **error}))
