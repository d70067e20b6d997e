"""The game in a real browser, played with real input events."""

import math
import re
import subprocess

import pytest
from playwright.sync_api import expect

from kit.browser import DESKTOP, PHONE
from kit.programs import COMMAND
from mapkit import Drawing, doorway, pack_wad, rectangle

pytestmark = pytest.mark.process

BLOCKS_MONSTERS = 2
PLAYER, ZOMBIE = 1, 3004
OPEN_DOOR, LIFT, EXIT = 31, 62, 11
HOSTILE = "<I>&amp;"
LANDSCAPE = PHONE | {"viewport": {"width": 740, "height": 340}}


def course(west=0, light=192):
    """Eastward: a hall, a door, a room, a lift, a ledge, a monster's pen and the exit.

    Each stage stops the player, so it does not matter how long a key is held.
    """
    drawing = Drawing()
    for left, right, sector in [
        (west, 128, {"light": light}),
        (128, 144, {"ceiling": 0}),
        (144, 224, {}),
        (224, 288, {"floor": 64, "tag": 1}),
        (288, 336, {"floor": 64}),
        (336, 384, {"floor": 64}),
        (384, 448, {"floor": 64}),
    ]:
        drawing.room(rectangle(left, 0, right, 64), **{"ceiling": 192} | sector)
    drawing.lines[doorway(0)].special = OPEN_DOOR
    drawing.lines[doorway(2)].special, drawing.lines[doorway(2)].tag = LIFT, 1
    drawing.lines[doorway(4)].flags |= BLOCKS_MONSTERS
    drawing.lines[doorway(5)].flags |= BLOCKS_MONSTERS
    drawing.lines[doorway(6)].special = EXIT
    drawing.things += [(80, 32, 0, PLAYER), (360, 32, 0, ZOMBIE)]
    return drawing


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    wad = folder / "course.wad"
    wad.write_bytes(pack_wad([*course().lumps(), *course().lumps("MAP02")]))
    subprocess.run([*COMMAND, "export", wad, "-o", f"{folder}/site/"], check=True)
    return (folder / "site" / "index.html").as_uri()


def in_game(expression):
    return f"""() => {{
        if (!window.game) return false;
        const {{ world, view }} = game, body = world.player.body;
        const monster = world.things.find((thing) => thing.kind.role === "monster");
        return {expression};
    }}"""


def read(page, expression):
    return page.evaluate(in_game(expression))


def until(page, condition):
    page.wait_for_function(in_game(condition))


def pass_tics(page, count):
    until(page, f"world.tic >= {read(page, 'world.tic') + count}")


def pass_frames(page):
    page.evaluate(
        "async () => { for (let i = 0; i < 8; i++) await new Promise(requestAnimationFrame) }"
    )


def start(browse, url, device=DESKTOP):
    page = browse(url, device)
    until(page, "world.tic > 0")
    return page


class Keys:
    device = DESKTOP

    def __init__(self, page):
        self.keyboard = page.keyboard
        self.keyboard.down("Shift")

    def walk(self, east):
        for key, down in ("KeyA", east < 0), ("ArrowRight", east > 0):
            (self.keyboard.down if down else self.keyboard.up)(key)

    def use(self):
        self.keyboard.press("KeyE")

    def fire(self, down):
        (self.keyboard.down if down else self.keyboard.up)("Space")


class Fingers:
    device = PHONE

    def __init__(self, page):
        self.page = page
        self.session = page.context.new_cdp_session(page)
        self.down = {}

    def _send(self, kind, points):
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def put(self, finger, x, y):
        kind = "touchMove" if finger in self.down else "touchStart"
        self.down[finger] = {"id": finger, "x": x, "y": y}
        self._send(kind, list(self.down.values()))

    def lift(self, finger):
        self._send("touchEnd", [self.down.pop(finger)])

    def push(self, finger, control, east=0):
        box = self.page.locator(control).bounding_box()
        self.put(finger, box["x"] + box["width"] * (1 + east) / 2, box["y"] + box["height"] / 2)

    def walk(self, east):
        self.push(0, "#move-stick", 0.9 * east)

    def use(self):
        self.push(1, "#use")
        self.lift(1)

    def fire(self, down):
        self.push(2, "#aim-stick", 0.9 * down)


@pytest.mark.parametrize("hands", [Keys, Fingers])
def test_the_course_is_played_to_its_exit(browse, site, hands):
    page = start(browse, site, hands.device)
    expect(page.locator("#touch")).to_be_visible(visible=hands is Fingers)
    # On a slow machine the monster has longer to shoot.
    read(page, "body.health = 1e6")
    player = hands(page)

    player.walk(-1)
    until(page, "body.x < 17")
    pass_tics(page, 5)
    assert read(page, "body.x") >= 16

    player.walk(1)
    until(page, "body.x > 111")
    pass_tics(page, 5)
    assert read(page, "body.x") <= 112
    assert read(page, "[view.fog.hasSeen(64, 32), view.fog.hasSeen(190, 32)]") == [True, False]
    player.use()
    until(page, "body.x > 207 && view.fog.hasSeen(190, 32)")

    assert read(page, "body.z") == 0
    player.use()
    until(page, "body.z === 64 && monster.x - body.x < 38")
    pass_tics(page, 10)
    assert read(page, "monster.x - body.x") >= 36

    player.fire(True)
    until(page, "world.tally.kills === 1")
    player.fire(False)
    until(page, "body.x > 431")
    player.use()
    expect(page.locator("#notice")).to_contain_text(re.compile(r"MAP01 finished\s*Kills: 1 of 1"))

    player.walk(0)
    if hands is Keys:
        page.keyboard.press("Enter")
    else:
        player.lift(0)
        player.lift(2)
        page.get_by_role("button", name="On to MAP02").tap()
    until(page, "world.map.name === 'MAP02' && world.tic > 0")
    assert all(url.startswith(("file:", "data:", "blob:")) for url in page.asked_for)


def test_the_mouse_aims_fires_and_uses(browse, site):
    page = start(browse, site)
    rounds = read(page, "world.player.inventory.rounds")
    page.mouse.click(600, 60)
    until(page, f"world.player.inventory.rounds < {rounds}")
    assert read(page, "body.angle") == pytest.approx(math.pi / 2, abs=0.5)
    page.mouse.click(1150, 400, button="right")
    until(page, "world.level.sectors[1].ceiling > 0")


def test_the_menu_the_address_and_a_death(browse, site):
    page = start(browse, f"{site}#map=map02&skill=4&seed=7")
    assert read(page, "[world.map.name, world.skill]") == ["MAP02", 4]
    page.get_by_role("button", name="Fog").click()
    page.keyboard.press("Equal")
    page.get_by_label("Skill").select_option("2")
    until(page, "world.skill === 2 && !view.fog.enabled && view.zoom > 1")
    assert page.url.endswith("#map=MAP02&skill=2&seed=7")

    page.keyboard.press("KeyP")
    tic = read(page, "world.tic")
    pass_frames(page)
    assert read(page, "world.tic") == tic
    page.keyboard.press("KeyP")

    page.keyboard.down("KeyA")
    until(page, "body.x < 80")
    page.evaluate("dispatchEvent(new Event('blur'))")
    read(page, "body.vx = 0")
    pass_tics(page, 2)
    assert read(page, "body.vx") == 0

    read(page, "body.health = 0")
    page.get_by_role("button", name="Play again").click()
    until(page, "body.health === 100 && body.x === 80")

    page.evaluate("(name) => location.hash = new URLSearchParams({ map: name })", HOSTILE)
    expect(page.locator("#notice")).to_contain_text(f"{HOSTILE} cannot be played")


def test_exits_lead_where_they_do_in_doom(browse, site):
    names = ["E1M3", "E1M4", "E1M8", "E1M9", "E2M1", "MAP15", "MAP16", "MAP30", "MAP31"]
    exits = {
        ("E1M3", False): "E1M4",
        ("E1M3", True): "E1M9",
        ("E1M9", False): "E1M4",
        ("E1M8", False): "E2M1",
        ("MAP15", True): "MAP31",
        ("MAP31", True): "MAP16",
        ("MAP30", False): None,
    }
    script = """async ([names, exits]) => {
        const { nextMap } = await import("game/ui/ending.js");
        return exits.map((exit) => nextMap(names, ...exit));
    }"""
    assert browse(site).evaluate(script, [names, list(map(list, exits))]) == list(exits.values())


def test_a_pinch_zooms_the_map_and_not_the_page(browse, site):
    page = start(browse, site, LANDSCAPE)
    for control in page.locator("#touch > *, #pause").all():
        expect(control).to_be_in_viewport(ratio=1)
    span = "view.toMap(100, 0)[0] - view.toMap(0, 0)[0]"
    before = read(page, span)
    fingers = Fingers(page)
    fingers.put(0, 330, 150)
    for x in 390, 420, 450:
        fingers.put(1, x, 150)
    until(page, f"{span} < {0.6 * before}")
    assert page.evaluate("[visualViewport.scale, scrollX, scrollY]") == [1, 0, 0]


def test_play_follows_the_saves(browse, tmp_path):
    wad = tmp_path / "course.wad"

    def save(data):
        (draft := tmp_path / "draft").write_bytes(data)
        draft.replace(wad)

    save(pack_wad(course().lumps()))
    command = [*COMMAND, "play", wad, "--no-open", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = start(browse, re.search(r"http://\S+/", server.stdout.readline())[0])
            page.keyboard.down("KeyA")
            until(page, "body.x < 17")
            page.keyboard.up("KeyA")

            save(b"not a WAD")
            expect(page.get_by_role("alert")).to_contain_text("course.wad")
            save(pack_wad(course(light=96).lumps()))
            until(page, "world.level.sectors[0].light === 96")
            assert read(page, "body.x") < 17
            expect(page.get_by_role("alert")).to_be_hidden()

            # Where the player stood is now outside the map.
            save(pack_wad(course(west=48).lumps()))
            until(page, "world.level.sectors[0].light === 192")
            assert read(page, "body.x") == 80
            page.close()
        finally:
            server.terminate()
