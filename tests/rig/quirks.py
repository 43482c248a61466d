"""Runs the binary over the layers in `layers/`, which play the parts of other drivers and runtimes."""

import functools
import json
import subprocess
import tempfile
from pathlib import Path

from harness import AppTest

VULKAN_LAYER, OPENXR_LAYER = "VK_LAYER_ROOMWALK_quirks", "XR_APILAYER_ROOMWALK_quirks"
BUILD = tempfile.TemporaryDirectory()


@functools.cache
def layer_environment():
    for api, key, fields in [
        ("vulkan", "layer", {"name": VULKAN_LAYER, "type": "GLOBAL", "api_version": "1.4.0"}),
        ("openxr", "api_layer", {"name": OPENXR_LAYER, "api_version": "1.0"}),
    ]:
        source, folder = Path(__file__).parent / f"layers/{api}.c", Path(BUILD.name, api)
        folder.mkdir()
        subprocess.run(
            ["gcc", "-Wall", "-Werror", "-shared", "-fPIC", source, "-o", folder / "layer.so"], check=True
        )
        fields |= {
            "library_path": str(folder / "layer.so"),
            "implementation_version": "1",
            "description": api,
        }
        (folder / "layer.json").write_text(json.dumps({"file_format_version": "1.0.0", key: fields}))
    return {
        "VK_ADD_LAYER_PATH": f"{BUILD.name}/vulkan",
        "VK_INSTANCE_LAYERS": f"VK_LAYER_KHRONOS_validation:{VULKAN_LAYER}",
        "XR_API_LAYER_PATH": f"{BUILD.name}/openxr:/usr/share/openxr/1/api_layers/explicit.d",
        "XR_ENABLE_API_LAYERS": f"XR_APILAYER_LUNARG_core_validation:{OPENXR_LAYER}",
    }


class QuirkyTest(AppTest):
    @functools.cached_property
    def quirks(self):
        return self.folder()

    def environment(self):
        return super().environment() | layer_environment() | {"QUIRKS": self.quirks}

    def turn_on(self, *names):
        for name in names:
            (self.quirks / name).touch()

    def log_lines(self):
        return (self.quirks / "log").read_text().splitlines()

    def noted(self, kind):
        """The rest of each line of this kind that the layers have written."""
        return [
            rest for first, _, rest in (line.partition(" ") for line in self.log_lines()) if first == kind
        ]
