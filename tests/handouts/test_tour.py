"""The tour in real browsers with no network: at a desk, on a phone, by keyboard alone, and in an emulated Quest."""

import io
import json
import math
import os
import shutil
import statistics
import subprocess
import zipfile
from pathlib import Path

import xmlschema
from browsing import COUNTER, DESK, PHONE, SIDEWAYS, Client, launch
from common import AWKWARD, DATA, PICTURES, HandoutTest
from marionette_driver import Wait
from marionette_driver.marionette import Marionette
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect, sync_playwright

COURSE = DATA / "course.glb"
QUEST = (
    Path(os.environ["PAGE_TOOLS"], "iwer/build/iwer.min.js").read_text()
    + """
;window.quest = new IWER.XRDevice(IWER.metaQuest3, {stereoEnabled: true});
quest.installRuntime({forceInstall: true});
"""
)


def difference(one, other):
    """The median, over 32 × 18 blocks, of the most that a channel differs by."""
    blocks = ImageChops.difference(*(own.convert("RGB").resize((32, 18), Image.BOX) for own in (one, other)))
    return statistics.median(max(blocks.getpixel((x, y))) for x in range(32) for y in range(18))


class TourTest(HandoutTest):
    """Each class's page is made once, of the course, with two alternatives and two viewpoints."""

    flags = ()
    text = None

    @classmethod
    def setUpClass(cls):
        cls.playwright = cls.enterClassContext(sync_playwright())
        cls.browser = cls.enterClassContext(launch(cls.playwright))

    def setUp(self):
        super().setUp()
        self.layout, self.tour = self.layout_with_a_note(), self.folder / "tour.html"
        viewpoints = [
            {"id": "1", "name": "By the door", "feet": [0, 0, 4.5]},
            {"id": "2", "name": AWKWARD, "feet": [-4, 0, -4], "facing": -90},
        ]
        self.layout.write_text(json.dumps(json.loads(self.layout.read_text()) | {"viewpoints": viewpoints}))
        if type(self).text is None:
            Image.new("RGB", (900, 300), "teal").save(self.folder / "logo.png")
            more = ("--title", AWKWARD, "--logo", self.folder / "logo.png", "--notes", *self.flags)
            self.roomwalk("tour", COURSE, "--layout", self.layout, *more, "-o", self.tour)
            type(self).text = self.tour.read_text()
        self.tour.write_text(self.text)

    def client(self, device=DESK, **more):
        client = Client(self, self.browser, self.tour, device, **more)
        client.rest()
        return client

    def assert_near(self, feet, expected, within=0.1):
        self.assertLess(math.dist(feet, expected), within, feet)


class Walk(TourTest):
    flags = ("--evening",)

    def test_the_house_is_small_and_looks_as_a_shot_does(self):
        self.roomwalk("tour", "house", "-o", self.tour)
        self.assertLess(self.tour.stat().st_size, 15e6)
        client = self.client(address="#at=2.3,0,-0.5&facing=-45")
        view = ("--eye", "2.3,1.65,-0.5", "--target", "3.3,1.65,-1.5", "--size", "480x270", "--msaa", 1)
        self.roomwalk("shot", "house", *view, "-o", self.folder / "shot.png")
        self.assertLessEqual(difference(client.look("house"), Image.open(self.folder / "shot.png")), 6)
        calls, triangles = client.page.evaluate("drawn")
        self.assertTrue(0 < calls <= 100 and 10_000 < triangles <= 300_000, (calls, triangles))

    def test_by_keyboard_walls_stop_you_doors_open_and_stairs_are_climbed(self):
        client = self.client(address="#at=0,0,-1&facing=0")
        self.assertEqual(client.page.title(), AWKWARD)
        client.walk_until("w", "z < -1.7")
        client.page.keyboard.press("ArrowUp", delay=600)
        self.assert_near(client.place()[0], [0, 0, -1.8])
        # The leaf is of wood, and the room behind it is dark.
        client.go([2, 0, -0.5])
        self.assertLess(client.look("door").getpixel((240, 135))[0], 60)
        client.walk_until("ArrowUp", "z < -3")
        client.go([2, 0, 1])
        self.assertGreater(client.look().getpixel((240, 135))[0], 120)
        client.go([5, 0, 3])
        client.walk_until("ArrowUp", "z < -3")
        self.assertAlmostEqual(client.place()[0][1], 2.85, delta=0.01)

        focused = client.page.locator(":focus-visible")
        for _ in range(20):
            client.page.keyboard.press("Tab")
            if focused.all_text_contents() == ["Places"]:
                break
        for key in ("Enter", "Tab", "Tab"):
            client.page.keyboard.press(key)
        expect(focused).to_have_text("By the door")
        expect(focused).to_have_css("outline-style", "solid")
        client.page.keyboard.press("Enter")
        self.assert_near(client.place()[0], [0, 0, 4.5])
        client.page.keyboard.press("ArrowLeft", delay=300)
        self.assertGreater(client.place()[1], 10)

    def test_at_a_desk_the_floor_is_clicked_the_address_follows_and_the_tools_work(self):
        client = self.client(address="#at=-4,0,4&facing=0&pitch=-45")
        client.click(480, 270)
        self.assert_near(client.place()[0], [-4, 0, 2.35])
        client.press("Layout 1")
        there = client.place()
        client.page.reload()
        self.assertEqual((client.place(), there[2]), (there, 0))
        client.page.go_back()
        self.assert_near(client.place()[0], [-4, 0, 4])
        client.page.go_forward()
        self.assertEqual(client.place(), there)

        client.press("Tape")
        client.click(480, 270)
        # This ray is 15° above the middle of the view, and so goes down by 30°.
        client.click(480, round(270 - 270 * math.tan(math.radians(15)) / math.tan(math.radians(30))))
        length = client.page.locator(".figure").text_content().removesuffix(" m")
        self.assertAlmostEqual(float(length), 1.65 * (math.sqrt(3) - 1), delta=0.015)
        client.page.keyboard.press("Escape")
        client.go([0, 0, 4.5])
        day = client.look("walk")
        client.press("Evening")
        self.assertGreater(difference(day, client.look("evening")), 6)
        client.press("Evening")
        client.press(f"Note 1: {AWKWARD}")
        expect(client.page.locator("#panel")).to_contain_text(AWKWARD)
        expect(client.page.locator("#panel")).to_contain_text("Agreed")
        client.page.keyboard.press("Escape")
        expect(client.page.locator("#panel")).to_be_hidden()

        client.press("Dollhouse")
        client.press("Level 1")
        client.look("dollhouse")
        client.click(480, 240)
        self.assertLess(math.dist(client.place()[0], [0, 0, 0]), 2)
        # The guide goes on by itself after a pause, so these are pressed with no time between them.
        caption = client.page.evaluate("""() => {
            const press = (name) => [...document.querySelectorAll("button")].find((own) => own.textContent === name).click();
            ["Guided walk", "Next"].forEach(press);
            const caption = document.querySelector("#prompt span").textContent;
            ["Done", "Guided walk"].forEach(press);
            return caption;
        }""")
        self.assertEqual(caption, f"2 of 2: {AWKWARD}")
        expect(client.page.locator("#here")).to_have_text(AWKWARD)

    def test_on_a_phone_one_button_covers_the_view_and_a_comment_goes_back_as_bcf(self):
        for name, device in (("sideways", SIDEWAYS), ("upright", PHONE)):
            client = self.client(device, address="#at=-4,0,4&facing=0")
            width, height = device["viewport"].values()
            client.drag((150, 200), (210, 200))
            self.assertAlmostEqual(client.place()[1], math.degrees(60 * math.tan(math.pi / 6) / 195), delta=1)
            self.assertEqual(client.page.locator(".card:visible").count(), 1)
            client.press("Menu")
            client.look(f"{name}-menu")
            client.press("Plan")
            client.look(f"{name}-plan")
            for button in client.page.locator("button:visible").all():
                box = button.bounding_box()
                self.assertTrue(
                    min(box["width"], box["height"]) >= 44 and box["x"] + box["width"] <= width, box
                )
            client.press("Room 2")
            self.assertLess(client.place()[0][2], -2)

        client.go([-4, 0, 4], pitch=-45)
        client.press("Comments")
        client.press("Pin a comment")
        client.click(width / 2, height / 2)
        client.page.get_by_label("Your name").fill("Client & Co")
        client.page.get_by_role("textbox", name="Comment").fill(AWKWARD)
        client.page.reload()
        client.rest()
        client.press("Comments")
        client.look("comments")
        with client.page.expect_download() as download:
            client.press("Save to send back")
        sent = shutil.copy(download.value.path(), self.folder / "sent.bcf")
        with zipfile.ZipFile(sent) as archive:
            for name in archive.namelist():
                schema = {".bcf": "markup", ".bcfv": "visinfo", ".version": "version"}.get(Path(name).suffix)
                if schema:
                    xmlschema.validate(
                        archive.read(name).decode(), f"{os.environ['BCF_SCHEMAS']}/{schema}.xsd"
                    )
                else:
                    self.assertGreater(max(ImageStat.Stat(Image.open(archive.open(name))).mean), 20)
        self.roomwalk("notes", COURSE, "--layout", self.layout, "--read", sent)
        note = json.loads(self.layout.read_text())["notes"][1]
        self.assertEqual((note["title"], note["author"]), (AWKWARD, "Client & Co"))
        self.assert_near(note["point"], [-4, 0, 2.35], within=0.03)

    def test_in_a_quest_controllers_and_hands_teleport_turn_and_choose(self):
        client = self.client(address="#at=-4,0,4&facing=0", script=COUNTER + QUEST)
        client.press("Enter VR")

        def do(*scripts):
            for script in scripts:
                client.page.evaluate(f"""async () => {{
                    const [stick, hand] = [quest.controllers.right, quest.hands.right];
                    {script};
                    for (let i = 0; i < 4; i++) await new Promise((done) => quest.activeSession.requestAnimationFrame(done));
                }}""")

        def aimed(degrees, at="0, 1.2, -0.2"):
            sine, cosine = math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))
            return f"for (const own of [stick, hand]) own.position.set({at}), own.quaternion.set({sine}, 0, 0, {cosine})"

        # A headset draws without rest, so it has few pixels until a picture is wanted.
        small = "Object.assign(view, {width: 32, height: 18})"

        def look(name):
            do("Object.assign(view, {width: 480, height: 270})")
            picture = client.look(name)
            do(small)
            return picture

        client.page.wait_for_function("() => quest.activeSession?.renderState.baseLayer")
        do(small, aimed(-20), "stick.updateAxes('thumbstick', 0, -1)")
        eyes = look("quest")
        left, right = eyes.crop((0, 0, 240, 270)), eyes.crop((240, 0, 480, 270))
        self.assertTrue(difference(left, right) < 6 and ImageChops.difference(left, right).getbbox())
        do("stick.updateAxes('thumbstick', 0, 0)")
        # The arc leaves at 7 m/s from 1.2 m up, and so lands 2.04 m ahead of the hand.
        self.assert_near(client.place()[0], [-4, 0, 1.76], within=0.15)
        do("stick.updateAxes('thumbstick', 1, 0)", "stick.updateAxes('thumbstick', 0, 0)")
        feet, facing, _ = client.place()
        self.assert_near([*feet, facing], [-4, 0, 1.76, -30], within=0.15)

        do(
            "quest.primaryInputMode = 'hand'",
            aimed(-30),
            "hand.updatePinchValue(1)",
            "hand.updatePinchValue(0)",
        )
        self.assertGreater(math.dist(client.place()[0], feet), 1)
        # The first alternative is at the left of the menu's second row.
        do(aimed(-90, at="-0.18, 1.3, -0.39"), "quest.quaternion.set(-0.3, 0, 0, 0.954)")
        look("quest-menu")
        do("stick.updateButtonValue('trigger', 0); quest.primaryInputMode = 'controller'")
        do("stick.updateButtonValue('trigger', 1)", "stick.updateButtonValue('trigger', 0)")
        self.assertEqual(client.place()[2], 0)

    def test_it_outlives_its_context_and_shows_pictures_with_no_webgl_or_scripts(self):
        client = self.client()
        client.drag((300, 200), (320, 200))
        before = client.look()
        client.page.evaluate("(window.loser = context.getExtension('WEBGL_lose_context')).loseContext()")
        expect(client.page.locator("#why")).to_contain_text("stopped drawing")
        client.page.evaluate("loser.restoreContext()")
        self.assertLessEqual(difference(before, client.look()), 3)
        for browser, device, why in (
            (self.enterContext(launch(self.playwright, ["--disable-3d-apis"])), DESK, "no WebGL"),
            (self.browser, DESK | {"java_script_enabled": False}, "Scripts are turned off"),
        ):
            page = Client(self, browser, self.tour, device).page
            expect(
                page.locator("#pictures p", has_text=why).or_(page.locator("noscript p")).first
            ).to_be_visible()
            self.assertIn(why, page.locator("#pictures").inner_text())
            expect(page.locator("figure img").first).to_be_visible()
            expect(page.locator("figcaption").nth(1)).to_have_text(AWKWARD)

    def test_firefox_shows_what_chromium_does(self):
        ours = self.client(address="#at=0,0,4.5&facing=20").look()
        profile = self.folder / "firefox"
        profile.mkdir()
        settings = {"marionette.port": 0, "webgl.force-enabled": True, "network.dns.disabled": True}
        (profile / "user.js").write_text(
            "".join(f'user_pref("{k}", {json.dumps(v)});' for k, v in settings.items())
        )
        words = ["xvfb-run", "-a", "firefox-esr", "--marionette", "--offline", "--profile", profile]
        self.enterContext(subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        port = Wait(None, 120, ignored_exceptions=(OSError, ValueError)).until(
            lambda _: int((profile / "MarionetteActivePort").read_text())
        )
        firefox = Marionette("127.0.0.1", port)
        firefox.start_session()
        self.addCleanup(firefox._send_message, "Marionette:Quit")
        firefox.navigate(self.tour.as_uri() + "#at=0,0,4.5&facing=20")
        width, height = firefox.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        firefox.set_window_rect(width=960 + width, height=540 + height)
        state = "return [tour.ariaBusy, view.width, why.textContent].join()"
        Wait(firefox, 120).until(lambda own: own.execute_script(state, sandbox=None) == "false,960,")
        theirs = Image.open(io.BytesIO(firefox.screenshot(format="binary", full=False)))
        theirs.save(PICTURES / "tour-firefox.png")
        self.assertLessEqual(difference(ours, theirs), 3)

    def test_nothing_private_goes_in_and_what_cannot_be_done_is_refused(self):
        course = ("tour", COURSE, "--layout", self.layout, "-o", self.tour)
        self.roomwalk(*course, "--storey", "Level 2", "--leave-out", "By the wall")
        text = self.tour.read_text()
        for secret in ("Widen it", "Architect", "By the wall", "course.glb", str(DATA), str(self.folder)):
            self.assertNotIn(secret, text)
        client = self.client()
        self.assertAlmostEqual(client.place()[0][1], 2.85, delta=0.01)
        self.assertEqual(client.page.title(), "A walk through the building")
        self.assertIn(
            'There are ["Level 1", "Level 2"]', self.roomwalk(*course, "--storey", "Roof", status=1)
        )
        everything = ("--leave-out", "By the wall", "--leave-out", "Layout 1")
        self.assertIn("every alternative is left out", self.roomwalk(*course, *everything, status=1))


class Panoramas(TourTest):
    flags = ("--face", 160)

    def test_every_room_has_a_stop_and_the_way_up_is_at_the_stair(self):
        client = self.client()
        facts = json.loads(client.page.locator("#facts").text_content())
        names = [stop["name"] for stop in facts["stops"]]
        self.assertEqual(names, ["By the door", AWKWARD, "Room 2", "Room 1", "Room 3"])
        links = facts["alternatives"][0]["links"]
        start, way_up = next((i, link) for i, own in enumerate(links) for link in own if link["to"] == 4)
        self.assert_near(way_up["spot"], [5, 0, 1.5], within=1.2)

        feet = facts["stops"][start]["feet"]
        client.go(
            feet, math.degrees(math.atan2(feet[0] - way_up["spot"][0], feet[2] - way_up["spot"][2])), 10
        )
        below = client.look("panorama")
        client.press("Room 3")
        expect(client.page.locator("#here")).to_have_text("Room 3")
        above = client.look()
        client.page.go_back()
        self.assertLessEqual(difference(below, client.look()), 1)
        client.page.keyboard.press("ArrowUp")
        self.assertLessEqual(difference(above, client.look()), 1)
        facing = client.place()[1]
        client.page.keyboard.press("ArrowRight", delay=200)
        self.assertNotEqual(client.place()[1], facing)
        client.page.go_back()
        client.page.go_forward()
        client.page.reload()
        expect(client.page.locator("#here")).to_have_text("Room 3")
