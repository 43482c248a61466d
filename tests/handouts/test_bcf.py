"""Notes go to and come from bcf-client, and what we write fits buildingSMART's schema."""

import os
import zipfile
from pathlib import Path

import bcf.bcfxml
import bcf.v2.bcfxml
import bcf.v3.bcfxml
import numpy
import xmlschema
from common import AWKWARD, DATA, HandoutTest

SCHEMAS = Path(os.environ["BCF_SCHEMAS"])
COURSE = DATA / "course.glb"
GUID = "1hOSvn6df7F8_7GcBWlS8Z"


class Bcf(HandoutTest):
    def opened(self, path):
        return self.enterContext(bcf.bcfxml.load(path))

    def assert_valid(self, path):
        schemas = {".bcf": "markup", ".bcfv": "visinfo", ".version": "version", ".bcfp": "project"}
        with zipfile.ZipFile(path) as archive:
            documents = [name for name in archive.namelist() if Path(name).suffix in schemas]
            self.assertGreaterEqual(len(documents), 3)
            for name in documents:
                schema = xmlschema.XMLSchema(SCHEMAS / f"{schemas[Path(name).suffix]}.xsd")
                schema.validate(archive.read(name).decode())

    def test_our_note_opens_elsewhere_with_its_words_and_its_camera_in_z_up(self):
        written = self.folder / "ours.bcf"
        self.roomwalk("notes", COURSE, "--layout", self.layout_with_a_note(), "-o", written)
        self.assert_valid(written)
        (topic,) = self.opened(written).topics.values()
        self.assertEqual((topic.topic.title, topic.topic.description), (AWKWARD, "=1+1\nWiden it."))
        self.assertEqual([comment.comment for comment in topic.comments], ["Agreed"])
        (viewpoint,) = topic.viewpoints.values()
        camera = viewpoint.visualization_info.perspective_camera
        eye, direction = camera.camera_view_point, camera.camera_direction
        self.assertEqual([eye.x, eye.y, eye.z, direction.y], [1, -3, 1.6, 1])

    def test_theirs_merges_by_guid_and_goes_back_with_the_fields_that_we_do_not_use(self):
        for version in (bcf.v2, bcf.v3):
            with self.subTest(version.__name__):
                theirs, back, layout = (
                    self.folder / f"{version.__name__}.{end}" for end in ("bcf", "2.bcf", "json")
                )
                file = version.bcfxml.BcfXml.create_new("Project")
                topic = file.add_topic(AWKWARD, "Too narrow", "review@example.com", "Clash", "Open")
                topic.topic.priority, topic.topic.assigned_to = "High", "engineer@example.com"
                topic.add_viewpoint_from_point_and_guids(numpy.array([1.0, 2.0, 3.0]), GUID)
                file.save(theirs)
                (camera,) = (view.visualization_info.perspective_camera for view in topic.viewpoints.values())

                self.roomwalk("notes", COURSE, "--layout", layout, "--read", theirs)
                (note,) = self.roomwalk("notes", COURSE, "--layout", layout, "--read", theirs, "-o", back)[
                    "notes"
                ]
                self.assertEqual((note["id"], note["title"], note["elements"]), (topic.guid, AWKWARD, [GUID]))
                eye = camera.camera_view_point
                numpy.testing.assert_allclose(note["eye"], [eye.x, eye.z, -eye.y])

                self.assert_valid(back)
                (again,) = (handler.topic for handler in self.opened(back).topics.values())
                self.assertEqual(
                    (again.topic_type, again.priority, again.assigned_to),
                    ("Clash", "High", "engineer@example.com"),
                )
                self.assertEqual(
                    len(self.roomwalk("notes", COURSE, "--layout", layout, "--read", back)["notes"]), 1
                )

    def test_a_file_that_is_no_bcf_is_refused_and_the_layout_is_left(self):
        layout = self.layout_with_a_note()
        before = layout.read_bytes()
        self.assertIn(
            "course.glb", self.roomwalk("notes", COURSE, "--layout", layout, "--read", COURSE, status=1)
        )
        self.assertEqual(layout.read_bytes(), before)
