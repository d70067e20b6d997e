"""The page of `bspforge check --html`, in a real browser."""

import io
import re
import struct

import pytest
from PIL import Image
from playwright.sync_api import expect

import bspforge
from bspforge._doom.bsp.blockmap import read_blockmap
from bspforge._doom.bsp.blockmap_lists import line_counts
from kit.browser import DESKTOP, PHONE, cut_off
from mapkit import Drawing, maps_in, pack_wad, read_wad, rectangle

in_browser = pytest.mark.process
HOSTILE = "</SCRIPT"
FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def rooms(**more):
    """Sectors 0 to 3 are steps, the first with pillars in it. Sector 4 is walled off."""
    drawing = Drawing(**more)
    for i in range(4):
        drawing.room(rectangle(256 * i, 0, 256 * i + 256, 256), floor=8 * i, light=255 - 32 * i)
    drawing.room(rectangle(0, 384, 1024, 512))
    for x, y in (40, 40), (130, 60), (70, 150):
        drawing.loop([(x, y), (x + 50, y + 13), (x + 11, y + 47)], 0)
    drawing.things.append((384, 128, 0, 1))
    drawing.things += [(1100, 20 * n, 0, 2001) for n in range(9)]  # in the void
    return drawing


def built_lumps(folder, **options):
    path = folder / "rooms.wad"
    path.write_bytes(pack_wad(rooms().lumps()))
    bspforge.build(path, options=bspforge.BuildOptions(effort="fast", **options))
    return maps_in(read_wad(path))["MAP01"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    lumps = built_lumps(folder)
    cut_short = {"REJECT": lumps["REJECT"][:1], "BLOCKMAP": lumps["BLOCKMAP"][:-20]}
    box = Drawing()
    box.room(rectangle(0, 0, 128, 128))
    box.things.append((64, 64, 0, 1))
    path = folder / "<i>maps.wad"
    path.write_bytes(pack_wad(box.lumps("BOX")))
    bspforge.build(path)
    maps = [
        *read_wad(path),
        *[("MAP01", b""), *lumps.items()],
        *[(HOSTILE, b""), *(lumps | cut_short).items()],
        *rooms(udmf=True).lumps("TEXT"),
        *Drawing().lumps("EMPTY"),
    ]
    path.write_bytes(pack_wad(maps))
    options = bspforge.CheckOptions(html=folder / "page.html", limits={"visplanes": 6})
    checked = {each.name: each for each in bspforge.check(path, options).maps}
    return options.html.as_uri(), checked


@pytest.fixture
def show(browse, report):
    def show_map(device=DESKTOP):
        page = browse(report[0], device)
        expect(page.locator("h2")).to_have_text("MAP01")  # the first that fails
        return page

    return show_map


def choose(page, name):
    page.locator("#maps").get_by_text(name).click()
    expect(page.locator("h2")).to_have_text(name)


def picture(page):
    page.evaluate(FRAMES)
    return page.evaluate("canvas.toDataURL()")


def middle(page):
    box = page.locator("#stage").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def read_off(page, right=0, down=0):
    """The map coordinates at some pixels from the middle."""
    x, y = middle(page)
    page.mouse.move(x + right, y + down)
    return tuple(map(int, page.locator("#readout b").first.inner_text().split(",")))


def span(page):
    """Map units in 200 pixels."""
    return read_off(page, 100)[0] - read_off(page, -100)[0]


def click_at(page, x, y, click=True):
    scale, (here_x, here_y), (left, top) = 200 / span(page), read_off(page), middle(page)
    (page.mouse.click if click else page.mouse.move)(
        left + (x - here_x) * scale, top - (y - here_y) * scale
    )


def near(*values):
    return pytest.approx(values, abs=3)


@in_browser
def test_pan_and_zoom(show):
    page = show()
    whole, whole_span = picture(page), span(page)
    assert read_off(page) == near(512, 256)
    x, y = middle(page)
    page.mouse.down()
    page.mouse.move(x + 90, y - 60, steps=3)
    page.mouse.up()
    assert read_off(page, 90, -60) == near(512, 256)
    expect(page.locator("#selection")).to_be_empty()
    assert picture(page) != whole

    page.mouse.wheel(0, -300)
    page.evaluate(FRAMES)
    assert (span(page), *read_off(page, 90, -60)) == near(whole_span / 2, 512, 256)
    page.keyboard.press("0")
    assert picture(page) == whole
    for key in "+", "ArrowRight":
        page.keyboard.press(key)
    assert (span(page), *read_off(page, -80)) == near(whole_span / 1.5, 512, 256)


@in_browser
def test_a_phone_gets_a_sharp_picture_and_can_pinch_and_tap(show):
    page = show(PHONE)
    before, (x, y) = span(page), middle(page)
    assert page.evaluate("[canvas.width, document.body.scrollWidth]") == [780, 390]
    touch = page.context.new_cdp_session(page)
    for kind, gaps in ("Start", (-40, 40)), ("Move", (-80, 80)), ("End", ()):
        points = [{"x": x + gap, "y": y} for gap in gaps]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    assert span(page) == pytest.approx(before / 2, abs=3)
    page.touchscreen.tap(x + 40, y + 60)
    expect(page.locator("#selection")).to_contain_text("Sector 2 ")


@in_browser
def test_each_heat_map_and_layer_changes_the_picture(show, report):
    page = show()
    expect(page.locator("#legend")).to_contain_text("over the limit")
    view = report[1]["MAP01"].worst["visplanes"][0]
    pictures = []
    for name in "Visplanes", "Drawsegs", "Solid segs", "Openings", "No heat":
        page.get_by_role("radio", name=name).check()
        pictures.append(picture(page))
    for name in "Partitions", "Splits", "Subsectors", "Blockmap", "Things", "Findings":
        page.get_by_role("checkbox", name=name).click()
        pictures.append(picture(page))
    assert len(set(pictures)) == 11
    row = page.locator(".limit", has_text="Visplanes")
    expect(row).to_contain_text(re.compile(rf"{view.visplanes} of 6\d+%"))
    read_off(page, 0, 80)
    expect(page.locator("#readout")).to_contain_text(re.compile(r"visplanes \d+.*in block \d"))


@in_browser
def test_a_finding_or_a_view_is_gone_to(show, report):
    page, checked = show(), report[1]["MAP01"]
    finding = next(f for f in checked.findings if f.kind == "visplanes-overflow")
    before = picture(page)
    page.locator("#panel").get_by_text(finding.message).click()
    assert read_off(page) == near(*finding.position)
    assert picture(page) != before

    page.get_by_role("radio", name="Drawsegs").check()
    page.locator("#worst button").first.click()
    view = checked.worst["drawsegs"][0]
    assert read_off(page) == near(view.x, view.y)
    expect(page.locator("#selection")).to_contain_text(f"{view.drawsegs} drawsegs")


@in_browser
def test_a_sector_shows_what_it_sees_whatever_lumps_there_are(show):
    page = show()
    for name, source in (
        ("MAP01", "by the map's REJECT"),
        (HOSTILE, "by exact line of sight, as REJECT is too short"),
        ("TEXT", "by exact line of sight, as REJECT is absent"),
    ):
        choose(page, name)
        plain, selection = picture(page), page.locator("#selection")
        click_at(page, 640, 128)
        expect(selection).to_contain_text(f"Sector 2 sees 4 of 5 sectors, {source}")
        assert picture(page) != plain
        click_at(page, 640, 450)
        expect(selection).to_contain_text("Sector 4 sees 1 of 5")
        click_at(page, 60, 60)  # inside a pillar
        expect(selection).to_be_empty()


@in_browser
def test_maps_show_what_they_have_and_names_stay_text(show, report):
    page, (url, checked) = show(), report
    expect(page.locator("h1")).to_contain_text("<i>maps.wad")
    failing = [name for name, each in checked.items() if not each.passed]
    expect(page.locator("#maps .error")).to_have_text(failing)
    expect(page.locator("#maps .passed").first).to_have_text("BOX")
    choose(page, HOSTILE)
    page.get_by_role("checkbox", name="Blockmap").check()
    expect(page.locator("#legend")).to_contain_text("broken list")
    page.get_by_role("checkbox", name="Subsectors").check()
    for name in "BOX", "EMPTY", "TEXT":
        choose(page, name)
        picture(page)
    expect(page.get_by_role("checkbox", name="Partitions")).to_be_disabled()
    expect(page.get_by_role("radio")).to_have_count(1)
    page.reload()
    expect(page.locator("h2")).to_have_text("TEXT")
    assert {asked for asked in page.asked_for if not asked.startswith("data:")} <= {url}


@in_browser
def test_lines_and_things_give_their_numbers(show):
    page, drawing = show(), rooms()
    ends = [{drawing.vertices[each.start], drawing.vertices[each.end]} for each in drawing.lines]
    line = ends.index({(512, 0), (512, 256)})
    click_at(page, 509, 200)
    expect(page.locator("#readout")).to_contain_text(re.compile(rf"linedef {line} .*sector 1 "))
    expect(page.locator("#selection .records")).to_contain_text(f"linedef {line} · sidedef")
    click_at(page, 386, 126)
    expect(page.locator("#readout")).to_contain_text("thing 0 type 1")
    command = re.compile(r"^bspforge play '.*<i>maps.wad' --map MAP01 --at 384,128$")
    expect(page.locator("#selection .copy")).to_have_text(
        ["384, 128", "--view 384,128,0", "warp 384 128", command]
    )
    expect(page.get_by_role("link", name="Play from here")).to_have_attribute(
        "href", "http://127.0.0.1:8666/#map=MAP01&file=%3Ci%3Emaps.wad&at=384,128"
    )


@in_browser
def test_a_finding_lights_its_records_and_says_what_to_do(show):
    page = show()
    page.get_by_text("thing-in-void (9)").click()
    page.locator(".finding", has_text="thing 3").click()
    expect(page.locator("#selection .records")).to_have_text("thing 3")
    expect(page.locator("#selection")).to_contain_text("Move it into a sector")
    shot = Image.open(io.BytesIO(page.locator("#stage").screenshot())).convert("RGB")
    assert shot.getpixel((shot.width // 2 + 7, shot.height // 2)) == (0x4D, 0xF3, 0xFF)


@in_browser
def test_a_views_picture_and_the_map_light_each_other(show):
    page = show()
    page.locator(".finding", has_text="visplanes").first.click()
    sketch, caption = page.locator(".sketch canvas"), page.locator(".sketch p").first

    def pictures():
        return picture(page), sketch.evaluate("(each) => each.toDataURL()")

    expect(page.locator(".culprit").first).to_contain_text(re.compile(r"sector \d"))
    resting, box = pictures(), sketch.bounding_box()
    sketch.hover(position={"x": box["width"] / 2, "y": box["height"] - 2})
    expect(caption).to_contain_text(re.compile(r"visplane \d+, first needed by sector \d"))
    assert all(now != before for now, before in zip(pictures(), resting, strict=True))
    page.keyboard.press("0")
    click_at(page, 640, 128, click=False)
    expect(caption).to_have_text("sector 2")
    page.keyboard.press("Escape")
    expect(sketch).to_have_count(0)


@in_browser
def test_an_overflow_lists_its_fixes_which_light_their_sectors(show, report):
    page, finding = show(), next(each for each in report[1]["MAP01"].findings if each.fixes)
    page.locator(".finding", has_text=str(finding.position)).first.click()
    expect(page.locator(".fixes")).to_contain_text(f"peak there to {finding.fixes[-1].after}")
    expect(page.locator(".fix")).to_have_text([f"{fix.after}{fix.text}" for fix in finding.fixes])
    resting = picture(page)
    page.locator(".fix").first.hover()
    expect(page.locator(".sketch p").first).to_have_text("fix 1")
    assert picture(page) != resting


@in_browser
def test_a_view_is_copied_as_a_flag(show, report):
    page, view = show(), report[1]["MAP01"].worst["visplanes"][0]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.locator("#worst button").first.click()
    page.locator("#selection").get_by_text("--view").click()
    expect(page.locator(".copied")).to_have_count(1)
    flag, value = page.evaluate("navigator.clipboard.readText()").split()
    assert flag == "--view"
    assert tuple(map(float, value.split(","))) == pytest.approx(
        (view.x, view.y, view.angle), abs=0.1
    )


@in_browser
def test_every_layer_has_a_key_and_sight_replaces_the_heat(show):
    page = show()
    for name in "Partitions", "Splits", "Subsectors":
        page.get_by_role("checkbox", name=name).check()
    for word in "Visplanes", "partition", "split", "subsector", "thing", "error", "warning":
        expect(page.locator("#legend")).to_contain_text(word)
    click_at(page, 640, 128)
    expect(page.locator("#legend")).to_contain_text("what it can see")
    expect(page.locator("#legend")).not_to_contain_text("Visplanes")


@in_browser
def test_the_address_picks_the_map_and_no_error_is_folded_away(browse, tmp_path):
    drawing = rooms()
    for left in range(8, 1000, 80):  # pairs of pillars whose walls cross
        for x, y in (left, 400), (left + 16, 416):
            drawing.loop(rectangle(x, y, x + 32, y + 32)[::-1], 4)
    for name in "a.wad", "b.wad":
        (tmp_path / name).write_bytes(pack_wad((drawing if name == "b.wad" else rooms()).lumps()))
        bspforge.build(tmp_path / name)
    options = bspforge.CheckOptions(html=tmp_path / "page.html", no_limits=True)
    _, checked = bspforge.check([tmp_path / "a.wad", tmp_path / "b.wad"], options).maps
    errors = sum(finding.severity == "error" for finding in checked.findings)
    page = browse(f"{options.html.as_uri()}#map01")
    expect(page.locator("#maps button").first).to_have_attribute("aria-current", "true")
    page.evaluate("location.hash = 'MAP01/2'")
    assert errors > 20
    expect(page.locator(".finding.error:visible")).to_have_count(errors)


@in_browser
@pytest.mark.parametrize(("width", "height"), [(390, 720), (667, 375)])
def test_nothing_is_cut_off_on_a_phone(show, width, height):
    page = show(PHONE | {"viewport": {"width": width, "height": height}})
    page.locator(".finding:visible").first.tap()
    expect(page.locator("#selection .copy").first).to_be_in_viewport()
    assert cut_off(page, "label, #zoom, #legend, #readout, #verdict, .limit, .copy") == []
    assert page.locator("#stage").bounding_box()["height"] > 320


@pytest.mark.parametrize("zero", ["first", "last", "none"])
def test_blocks_are_counted_without_their_zero(tmp_path, zero):
    lump = built_lumps(tmp_path, blockmap_zero=zero, blockmap_origin=(8, 8))["BLOCKMAP"]
    blockmap = read_blockmap(lump)
    assert blockmap.origin == (-8, -8)
    assert line_counts(blockmap)[3].tolist() == [2, 1, 1, 1, 1, 1, 1, 1, 2]


def test_a_damaged_blockmap_gives_what_is_left():
    def words(*values):
        return struct.pack(f"<{len(values)}h", *values)

    blockmap = read_blockmap(words(0, 0, 3, 1, 7, -2, 10, 0, 5, -1, 0))
    assert line_counts(blockmap).tolist() == [[1, -1, -1]]
    for lump in b"", b"\0" * 7, words(0, 0, 9, 9, 4), words(0, 0, -1, -1, 4):
        with pytest.raises(bspforge.BspforgeError, match="BLOCKMAP ends inside"):
            read_blockmap(lump)
