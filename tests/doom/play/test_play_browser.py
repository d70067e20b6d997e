"""The game in a real browser, played with real input events."""

import io
import math
import os
import re
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image
from playwright.sync_api import expect

import bspforge
from kit.browser import DESKTOP, PHONE, is_firefox
from kit.programs import COMMAND
from mapkit import Drawing, doorway, pack_wad, rectangle

pytestmark = pytest.mark.process

BLOCKS_MONSTERS = 2
PLAYER, ZOMBIE = 1, 3004
OPEN_DOOR, LIFT, EXIT = 31, 62, 11
HOSTILE = "<I>&amp;"
LANDSCAPE = PHONE | {"viewport": {"width": 802, "height": 293}}
SPAN = "view.toMap(100, 0)[0] - view.toMap(0, 0)[0]"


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
    """Playwright has no touch for Firefox, so there a script makes the pointer's events."""

    device = PHONE
    SCRIPT = """([type, id, clientX, clientY]) => {
        window.touched ??= {};
        if (type === "pointerdown") touched[id] = document.elementFromPoint(clientX, clientY);
        const fields = { pointerId: id, clientX, clientY, pointerType: "touch", bubbles: true };
        touched[id].dispatchEvent(new PointerEvent(type, fields));
    }"""

    def __init__(self, page):
        self.page = page
        self.session = (
            None if is_firefox(page.context.browser) else page.context.new_cdp_session(page)
        )
        self.down = {}
        if not self.session:  # nor does it emulate a touch screen, so the sticks wait for a touch
            self.put(0, 1, 100)
            self.lift(0)

    def _send(self, kind, point, points):
        if self.session:
            self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        else:
            name = {"touchStart": "down", "touchMove": "move", "touchEnd": "up"}[kind]
            self.page.evaluate(self.SCRIPT, [f"pointer{name}", *point.values()])

    def put(self, finger, x, y):
        kind = "touchMove" if finger in self.down else "touchStart"
        self.down[finger] = {"id": finger, "x": x, "y": y}
        self._send(kind, self.down[finger], list(self.down.values()))

    def lift(self, finger):
        point = self.down.pop(finger)
        self._send("touchEnd", point, [point])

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


@pytest.mark.scripted_touch
@pytest.mark.parametrize("hands", [Keys, Fingers])
def test_the_course_is_played_to_its_exit(browse, site, hands):
    page = start(browse, site, hands.device)
    # On a slow machine the monster has longer to shoot.
    read(page, "body.health = 1e6")
    player = hands(page)
    expect(page.locator("#touch")).to_be_visible(visible=hands is Fingers)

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

    carried = "[body.health, world.player.inventory.rounds]"
    at_the_exit = read(page, carried)
    player.walk(0)
    if hands is Keys:
        page.keyboard.press("Enter")
    else:
        player.lift(0)
        player.lift(2)
        button = page.get_by_role("button", name="On to MAP02")
        button.tap() if player.session else button.click()
    until(page, "world.map.name === 'MAP02' && world.tic > 0")
    assert read(page, carried) == at_the_exit != [100, 50]
    assert all(url.startswith(("file:", "data:", "blob:")) for url in page.asked_for)


@pytest.mark.firefox
def test_the_mouse_aims_fires_and_uses(browse, site):
    page = start(browse, site)
    rounds = read(page, "world.player.inventory.rounds")
    page.mouse.click(600, 60)
    until(page, f"world.player.inventory.rounds < {rounds}")
    assert read(page, "body.angle") == pytest.approx(math.pi / 2, abs=0.5)
    page.mouse.click(1150, 400, button="right")
    until(page, "world.level.sectors[1].ceiling > 0")


@pytest.mark.firefox
def test_the_menu_the_address_and_a_death(browse, site):
    page = start(browse, f"{site}#map=map02&skill=4&seed=7&nomonsters=1")
    assert read(page, "[world.map.name, world.skill]") == ["MAP02", 4]
    expect(page.locator("#notes")).to_contain_text("The address has nomonsters")
    page.keyboard.press("KeyH")
    expect(page.locator("#help")).to_be_visible()
    page.keyboard.press("KeyH")
    expect(page.locator("#help")).to_be_hidden()
    page.get_by_role("button", name="Fog").click()
    page.keyboard.press("Equal")
    page.get_by_label("Skill").select_option("2")
    until(page, "world.skill === 2 && !view.fog.enabled && view.zoom > 1")
    assert page.url.endswith("#map=MAP02&skill=2&seed=7")

    # A list that was closed without a change has the focus, but not the keys.
    page.get_by_label("Map", exact=True).dispatch_event("pointerdown")
    page.get_by_label("Map", exact=True).focus()
    page.keyboard.press("ArrowUp")
    until(page, "body.y > 32 && world.map.name === 'MAP02'")

    page.keyboard.down("KeyA")
    until(page, "body.x < 80")
    page.evaluate("dispatchEvent(new Event('blur'))")
    expect(page.locator("#notice")).to_contain_text("Paused")
    tic, before = read(page, f"[world.tic, {SPAN}]")
    for _ in range(3):  # the minus of a German keyboard
        page.evaluate("dispatchEvent(new KeyboardEvent('keydown', { key: '-', code: 'Slash' }))")
    until(page, f"{SPAN} > {1.5 * before}")
    assert read(page, "[world.tic, body.vx = 0]") == [tic, 0]
    page.keyboard.press("KeyP")
    pass_tics(page, 2)
    assert read(page, "body.vx") == 0

    # The click comes in the frame in which the card appears.
    page.evaluate("""async () => {
        game.world.player.body.health = 0;
        while (document.querySelector("#notice").hidden) await new Promise(requestAnimationFrame);
        const click = new MouseEvent("click", { detail: 1 });
        document.querySelector("#notice button").dispatchEvent(click);
    }""")
    assert read(page, "body.health") <= 0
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
    told = [
        (["MAP15", False, {"next": "e1m3", "secret_next": "E1M9"}], "E1M3"),
        (["MAP15", True, {"next": "E1M3", "secret_next": "E1M9"}], "E1M9"),
        (["MAP15", True, {"next": "E1M3"}], "E1M3"),
        (["MAP15", False, {"secret_next": "E1M9"}], "MAP16"),
        (["MAP15", False, {"next": "ABSENT"}], None),
        (["MAP15", False, {"is_last": True}], None),
    ]
    asked, answers = zip(*((list(exit), to) for exit, to in [*exits.items(), *told]), strict=True)
    script = """async ([names, exits]) => {
        const { nextMap } = await import("game/ui/ending.js");
        return exits.map((exit) => nextMap(names, ...exit));
    }"""
    assert browse(site).evaluate(script, [names, list(asked)]) == list(answers)


@pytest.mark.scripted_touch
def test_a_pinch_zooms_the_map_and_not_the_page(browse, site):
    page = start(browse, site, LANDSCAPE)
    fingers = Fingers(page)
    for control in page.locator("#touch > *, #pause").all():
        expect(control).to_be_in_viewport(ratio=1)
    before = read(page, SPAN)
    fingers.put(0, 330, 130)
    for x in 390, 420, 450:
        fingers.put(1, x, 130)
    until(page, f"{SPAN} < {0.6 * before}")
    assert page.evaluate("[visualViewport.scale, scrollX, scrollY]") == [1, 0, 0]


def test_a_thumb_on_a_stick_hides_no_message_and_blocks_no_button(browse, site):
    page = start(browse, site, PHONE)
    fingers = Fingers(page)
    fingers.walk(-1)
    fingers.push(1, "#pause")
    fingers.lift(1)
    expect(page.locator("#notice")).to_contain_text("Paused")
    read(page, "world.say('You need a blue key to activate this object')")
    expect(page.locator("#message")).to_be_in_viewport(ratio=1)
    message = page.locator("#message").bounding_box()
    for control in page.locator("#touch > *").all():
        assert control.bounding_box()["y"] > message["y"] + message["height"]


@pytest.mark.firefox
def test_a_mapper_starts_anywhere(browse, site):
    page = start(browse, f"{site}#at=312,32,90&no-monsters=1&all-keys")
    assert read(page, "[body.x, body.z, body.angle, !monster]") == [312, 64, math.pi / 2, True]
    assert read(page, "world.player.inventory.keys.size") == 3

    page.get_by_role("button", name="All keys").click()
    page.get_by_role("button", name="No collision").click()
    assert page.url.endswith("&at=312,32,90&no-monsters=1&no-collision=1")
    assert read(page, "[body.x, world.player.inventory.keys.size]") == [312, 0]
    page.keyboard.down("KeyW")
    until(page, "body.y > 80")
    page.keyboard.up("KeyW")
    page.get_by_role("button", name="No collision").click()
    assert read(page, "body.y") <= 48

    for at, note, x in ("-100,32", "no room at -100, 32", 32), ("1,x", "needs at=X,Y", 80):
        page.evaluate(f"location.hash = 'at={at}'")
        expect(page.get_by_role("note")).to_contain_text(note)
        assert 16 <= read(page, "body.x") <= x


def colours(page, left, right):
    """The pixels of a strip along the middle of the course, from one x to another."""
    pass_frames(page)
    (x, y), span = read(page, f"[view.toMap(0, 0), {SPAN}]")
    clip = {"x": left - x, "y": y - 40, "width": right - left, "height": 16}
    shot = page.screenshot(clip={key: round(100 * units / span) for key, units in clip.items()})
    return Image.open(io.BytesIO(shot)).convert("RGB").tobytes()


def test_booms_floors_show_and_the_fog_forgets(browse, tmp_path):
    """A room to stand in, one that scrolls, one that is animated, and behind a wall a medikit."""
    drawing = Drawing()
    for left, sector in (0, {}), (64, {"tag": 1}), (128, {"floor_flat": "NUKAGE1"}), (256, {}):
        drawing.room(rectangle(left, 0, left + 64, 64), **sector)
    drawing.lines[0].special, drawing.lines[0].tag = 251, 1
    drawing.things += [(16, 32, 180, PLAYER), (288, 32, 0, 2012)]
    flats = [(f"NUKAGE{n}", bytes([80 * n]) * 4096) for n in (1, 2, 3)]
    palette = ("PLAYPAL", bytes(n // 3 for n in range(768)))
    wad = tmp_path / "boom.wad"
    wad.write_bytes(pack_wad([palette, ("F_START", b""), *flats, ("F_END", b""), *drawing.lumps()]))
    bspforge.export(wad, tmp_path / "site")
    page = start(browse, (tmp_path / "site" / "index.html").as_uri())
    # Paused, the camera rests, and the test makes the tics.
    page.keyboard.press("KeyP")
    page.evaluate("document.querySelector('#notice').hidden = true")
    strips = (80, 120), (140, 180), (272, 304)
    before = [colours(page, *strip) for strip in strips]
    page.evaluate("document.querySelector('#fog').click()")
    assert colours(page, *strips[2]) != before[2]
    page.evaluate("""async () => {
        const { IDLE } = await import("game/sim/world.js");
        document.querySelector("#fog").click();
        for (let i = 0; i < 8; i++) game.world.tick(IDLE), game.view.afterTic();
    }""")
    after = [colours(page, *strip) for strip in strips]
    assert [old == new for old, new in zip(before, after, strict=True)] == [False, False, True]


def test_a_new_export_is_not_taken_from_the_cache(browse, tmp_path):
    def export(light):
        (wad := tmp_path / "course.wad").write_bytes(pack_wad(course(light=light).lumps()))
        return bspforge.export(wad, tmp_path / "site").files

    for path in export(192):
        os.utime(path, (1e9, 1e9))  # the older a file, the longer a browser keeps it
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        page = start(browse, f"http://127.0.0.1:{server.server_port}/")
        export(96)
        page.reload()
        until(page, "world.tic > 0")
        assert read(page, "world.level.sectors[0].light") == 96
        server.shutdown()


def test_play_follows_the_saves(browse, tmp_path):
    base, wad = tmp_path / "base.wad", tmp_path / "course.wad"
    base.write_bytes(pack_wad([*course(light=32).lumps(), *course(light=32).lumps("MAP02")]))

    def save(data):
        (draft := tmp_path / "draft").write_bytes(data)
        draft.replace(wad)

    save(pack_wad(course().lumps()))
    command = [*COMMAND, "play", base, wad, "--no-open", "--port", "0"]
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

            # Where the player stood is now outside the map, and a monster is where there is room.
            crowded = course(west=24)
            crowded.things += [(44, 32, 0, ZOMBIE)]
            crowded.lines[0].special = 999
            save(pack_wad(crowded.lumps()))
            until(page, "world.level.sectors[0].light === 192")
            assert 40 < read(page, "body.x") < 112
            assert read(page, "body.x") != 80
            expect(page.get_by_role("note")).to_contain_text("999")

            save(pack_wad(course(light=128).lumps("MAP02")))
            until(page, "world.map.name === 'MAP02' && world.level.sectors[0].light === 128")
            expect(page.get_by_role("note")).to_contain_text("MAP01 is now MAP02")
            groups = "(all) => all.map((group) => [group.label, group.textContent])"
            listed = page.eval_on_selector_all("optgroup", groups)
            assert listed == [["course.wad", "MAP02"], ["base.wad", "MAP01"]]

            save(pack_wad([*course().lumps("A"), *course().lumps("B")]))
            expect(page.locator("#notice")).to_contain_text("MAP02 is no longer in course.wad")
            page.get_by_role("button", name="Play the one in base.wad").click()
            expect(page.get_by_role("note")).to_contain_text("from base.wad, not from course.wad")
            page.close()
        finally:
            server.terminate()
