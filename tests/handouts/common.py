"""Runs the real binary, for the tests that hand its files to other programs."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("ROOMWALK", PROJECT / "target/debug/roomwalk")
PICTURES = Path(os.environ.get("ROOMWALK_PICTURES", PROJECT / "target/test-pictures"))
DATA = PROJECT / "tests/data"
AWKWARD = "Tür & <b>Zarge</b> </script><img src=x onerror=alert(1)> Дверь"


class HandoutTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        PICTURES.mkdir(parents=True, exist_ok=True)

    def roomwalk(self, *words, status=0):
        places = {"ROOMWALK_HOME": str(self.folder), "ROOMWALK_CACHE": str(self.folder / "cache")}
        done = subprocess.run(
            [BINARY, *map(str, words)], capture_output=True, text=True, env=os.environ | places, timeout=300
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout or "null") if status == 0 else done.stderr

    def layout_with_a_note(self):
        """The saved sample, which has two alternatives of the course."""
        layout = json.loads((DATA / "saved/layout-v2.json").read_text())
        note = {
            "id": "0b8f3c1e-5a0e-4f0c-9a57-0d1f6f3c2a11",
            "title": AWKWARD,
            "text": "=1+1\nWiden it.",
            "author": "Architect",
            "status": "Open",
            "date": "2026-01-02T03:04:05Z",
            "point": [0, 1, -2],
            "view": {"eye": [1, 1.6, 3], "direction": [0, 0, -1], "up": [0, 1, 0], "field_of_view": 60},
            "comments": [
                {
                    "id": "7c1d2e3f-0000-4000-8000-000000000001",
                    "author": "Client",
                    "date": "2026-01-03T00:00:00Z",
                    "text": "Agreed",
                }
            ],
        }
        path = self.folder / "layout.json"
        path.write_text(json.dumps(layout | {"notes": [note]}))
        return path
