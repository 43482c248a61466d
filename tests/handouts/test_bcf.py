"""Notes go to and come from bcf-client, and what we write fits buildingSMART's schema."""

import json
import os
import uuid
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import bcf.bcfxml
import bcf.v2.bcfxml
import bcf.v3.bcfxml
import numpy
import xmlschema
from common import AWKWARD, DATA, HandoutTest

SCHEMAS = Path(os.environ["BCF_SCHEMAS"])
COURSE = DATA / "course.glb"
GUID = "1hOSvn6df7F8_7GcBWlS8Z"


def camera_in(path):
    with zipfile.ZipFile(path) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith(".bcfv"))
        return ElementTree.fromstring(archive.read(name)).find("PerspectiveCamera")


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

    def test_version_2_0_comes_back_valid_with_its_folders_and_its_document(self):
        theirs, back, topic = self.folder / "old.bcfzip", self.folder / "back.bcf", str(uuid.UUID(int=1))
        with zipfile.ZipFile(theirs, "w") as archive:
            archive.writestr("bcf.version", '<Version VersionId="2.0"/>')
            archive.writestr("Fire plan.pdf", "A plan")
            archive.writestr(
                f"{topic}/markup.bcf",
                f'<Markup><Topic Guid="{topic}"><Title>Old</Title><DocumentReferences isExternal="false">'
                "<ReferencedDocument>../Fire plan.pdf</ReferencedDocument></DocumentReferences></Topic>"
                f'<Comment Guid="{uuid.UUID(int=2)}"><VerbalStatus>Closed</VerbalStatus><Status>Error</Status>'
                "<Date>2014-10-16T13:10:56Z</Date><Author>site@example.org</Author><Comment>Done</Comment>"
                f'<Topic Guid="{topic}"/></Comment></Markup>',
            )
            archive.writestr(
                f"{topic}/viewpoint.bcfv",
                f'<VisualizationInfo><Components><Component IfcGuid="{GUID}" Visible="false"/></Components>'
                "</VisualizationInfo>",
            )
        layout = self.folder / "layout.json"
        (note,) = self.roomwalk("notes", COURSE, "--layout", layout, "--read", theirs, "-o", back)["notes"]
        self.assertEqual((note["status"], note["type"]), ("Closed", "Error"))
        self.assert_valid(back)
        with zipfile.ZipFile(back) as archive:
            self.assertIn(f"{topic}/", archive.namelist())
            self.assertEqual(archive.read(f"{topic}/Fire plan.pdf"), b"A plan")
            self.assertIn(b">Fire plan.pdf</ReferencedDocument>", archive.read(f"{topic}/markup.bcf"))
        (again,) = self.opened(back).topics.values()
        (viewpoint,) = again.viewpoints.values()
        (hidden,) = viewpoint.visualization_info.components.visibility.exceptions.component
        self.assertEqual(hidden.ifc_guid, GUID)

    def test_our_camera_goes_out_on_the_map_with_its_horizontal_field_of_view(self):
        view = {"eye": [2, 1.6, -2.5], "direction": [1, 0, 0], "up": [0, 1, 0], "field_of_view": 35}
        note = json.loads(self.layout_with_a_note().read_text())["notes"][0] | {"view": view}
        layout, written = self.folder / "layout.json", self.folder / "ours.bcf"
        alternatives = [{"id": "a", "name": "A"}]
        layout.write_text(
            json.dumps({"roomwalk_layout": 3, "current": "a", "alternatives": alternatives, "notes": [note]})
        )
        self.roomwalk("notes", DATA / "exports/map-notes.ifc", "--layout", layout, "-o", written)
        ours, theirs = (camera_in(path) for path in (written, DATA / "exports/map-notes.bcf"))
        for part in ("CameraViewPoint", "CameraDirection"):
            numpy.testing.assert_allclose(
                *([float(axis.text) for axis in camera.find(part)] for camera in (ours, theirs)),
                atol=1e-3,
                rtol=0,
            )
        self.assertAlmostEqual(float(ours.findtext("FieldOfView")), 53.5, delta=0.1)

    def test_a_file_that_is_no_bcf_is_refused_and_the_layout_is_left(self):
        layout = self.layout_with_a_note()
        before = layout.read_bytes()
        self.assertIn(
            "course.glb", self.roomwalk("notes", COURSE, "--layout", layout, "--read", COURSE, status=1)
        )
        self.assertEqual(layout.read_bytes(), before)
