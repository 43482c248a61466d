"""Sound, through ALSA's file device into a pipe that is read at the pace of a sound card."""

import array
import os
import tempfile
import threading
import time
from pathlib import Path
from unittest import mock

from desk import DeskTest
from harness import COURSE

FLOATS_A_SECOND = 2 * 48_000
CONFIGURATION = """
pcm.!default {{ type plug slave {{ format FLOAT_LE rate 48000 channels 2
    pcm {{ type file file "{pipe}" format raw slave.pcm {{ type null }} }} }} }}
"""


class Sound(DeskTest):
    def listen(self, pipe):
        with open(pipe, "rb") as sound:
            while chunk := sound.read(4 * FLOATS_A_SECOND // 20):
                self.peak = max(self.peak, *map(abs, array.array("f", chunk)))
                self.chunks += 1
                time.sleep(0.05)

    def test_it_is_silent_until_the_person_walks(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        os.mkfifo(folder / "pipe")
        (folder / "alsa.conf").write_text(CONFIGURATION.format(pipe=folder / "pipe"))
        self.enterContext(mock.patch.dict(os.environ, ALSA_CONFIG_PATH=str(folder / "alsa.conf")))
        self.peak, self.chunks = 0.0, 0
        threading.Thread(target=self.listen, args=[folder / "pipe"], daemon=True).start()
        self.start(COURSE, "--at", "-2,0,5")
        self.until(lambda: self.chunks > 10)
        self.assertEqual(self.peak, 0)
        self.hold("w", lambda: self.peak > 0.02)

    def test_with_no_audio_device_nothing_is_said(self):
        self.start(COURSE, "--at", "-2,0,5")
        self.hold("w", lambda: self.now["feet"][2] < 3)
        self.assertEqual(self.log.read_text(), "")
