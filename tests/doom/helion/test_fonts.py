import re
import shlex

import pytest
from PIL import Image

from bspforge import BspforgeError, load_font
from kit.pictures import PLAYPAL, block, colour, pk3, png, read_patch, visible
from kit.programs import iwad
from mapkit import pack_wad, read_wad

IMAGES = [
    ("PLAYPAL", PLAYPAL),
    ("TALL", block(2, 4, 1)),
    ("DOT", block(1, 1, 2)),
    ("WIDE", block(4, 1, 3)),
    ("MOVED", block(1, 1, 4, left=1, top=-1)),
    ("DEFAULT", block(1, 1, 5)),
]
GLYPHS = 'T TALL default; "1" DOT; "0" WIDE; m MOVED;'
SIMPLE = f"font F {{ characters {{ {GLYPHS} }} }}"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.wad").write_bytes(pack_wad(IMAGES))

    def run(text, *wads, **keywords):
        (tmp_path / "f.txt").write_bytes(text.encode())
        return load_font("f.txt", ["a.wad", *wads], **keywords)

    return run


def art(image):
    """Rows of palette indices, with dots where it is clear."""
    marks = {colour(index): str(index) for index in range(10)} | {None: "."}
    pixels = visible(image)
    rows = ((marks[pixels.get((x, y))] for x in range(image.width)) for y in range(image.height))
    return " ".join(map("".join, rows))


def test_freedooms_font_is_right_to_the_pixel(cli, tmp_path):
    lumps = dict(read_wad(iwad("freedoom2")))
    names = {chr(code): f"STCFN{code:03}" for code in range(33, 96)}
    quoted = {c: '"' + "\\" * (c in '"\\') + c + '"' for c in names}
    glyphs = "\n".join(f"{quoted[c]} {names[c]} {'default' * (c == '?')};" for c in names)
    (tmp_path / "f.txt").write_text(f"font Small {{ space = 4; characters {{ {glyphs} }} }}")
    lines = ["".join(names), "HELLO, WORLD é"]
    patches = {c: read_patch(lumps[name], lumps["PLAYPAL"]) for c, name in names.items()}
    patches |= {" ": (4, 0, 0, 0, {}), "é": patches["?"]}
    tallest = max(height for _, height, *_ in patches.values())
    expected = {}
    for number, line in enumerate(lines, 1):
        pen = 0
        for width, height, _, _, pixels in map(patches.get, line):
            top = number * tallest - height
            expected |= {(pen + x, top + y): pixel for (x, y), pixel in pixels.items()}
            pen += width

    text = "\n".join(lines)
    result = cli("font", "f.txt", "--wad", iwad("freedoom2"), "--text", text, "-o", "o.png")
    assert result.returncode == 0, result.stderr
    with Image.open(tmp_path / "o.png") as image:
        assert image.size == (sum(patches[c][0] for c in lines[0]), 2 * tallest)
        assert visible(image) == expected


@pytest.mark.parametrize(
    ("settings", "glyphs", "text", "expected"),
    [
        ("", "", "T1", "11. 11. 11. 112"),
        ("align = top;", "", "T1", "112 11. 11. 11."),
        ("align = top; align = center;", "", "T1", "11. 11. 112 11."),
        ("align = top;", "b DOT align bottom; c DOT align center;", "1cb", "2.. ... .2. ..2"),
        ("", "", "t", "11 11 11 11"),
        ("space = 3;", "", "1 1", "..... ..... ..... 2...2"),
        ("", "", "1 1", ".... .... .... 2..2"),
        ("space = 3;", '" " DEFAULT;', "1 1", "... ... ... 252"),
        ("", '"}" DOT; "\\"" DOT; "\\\\" DOT; "1" "default";', '}"\\1', ".... .... .... 2225"),
        ("align = top;", "", "m1", "42 .. .. .."),
        ("align = top; useOffset = true;", "", "11m1", "22.2 .4.. .... ...."),
        ("useOffset = true;", "", "m1", "... ... ... ..2 4.."),
        ("fixedHeight = 5;", "", "T", ".. 11 11 11 11"),
        ("fixedWidth = 3;", "", "1 T", "......11. ......11. ......11. 2.....11."),
        ("fixedWidthChar = Tall;", "", "11", ".... .... .... 2.2."),
        ('fixedWidthChar = x; fixedWidthNumber = "";', "", "11", ".. .. .. 22"),
        ('fixedWidthNumber = "0";', "", "1 m", "......... ......... ......... .2......4"),
        ('fixedWidthNumber = "0"; fixedWidth = 2;', "", "11", ".... .... .... 2.2."),
        ("grayscaleNormalization = true;", "", "1", ". . . 2"),
        ("", "", "1\r\n11", ".. .. .. 2. .. .. .. 22"),
        ("", "", "", ". . . ."),
    ],
)
def test_layout(load, settings, glyphs, text, expected):
    font = load(f"font F {{ characters {{ {GLYPHS} {glyphs} }} {settings} }}")
    assert art(font.render(text)) == expected


@pytest.mark.parametrize(
    ("normalize", "greys"), [("false", (29, 76, 149)), ("true", (29, 117, 255))]
)
def test_grayscale(load, tmp_path, normalize, greys):
    first = Image.frombytes("RGBA", (3, 1), bytes([0, 0, 255, 255, 255, 0, 0, 9, 255, 255, 255, 0]))
    green = Image.new("RGB", (1, 1), (0, 255, 0))
    (tmp_path / "b.pk3").write_bytes(pk3({"g/a.png": png(first), "g/b.png": png(green)}))
    settings = f"grayscale = true; grayscaleNormalization = {normalize};"
    font = load(f'font F {{ {settings} characters {{ a A default; b "g/b.png"; }} }}', "b.pk3")
    expected = zip((0, 1, 3), greys, (255, 9, 255), strict=True)
    assert visible(font.render("ab")) == {(x, 0): (g, g, g, alpha) for x, g, alpha in expected}


def test_text_as_users_save_it(load):
    text = '\ufeff// é\r\nFONT "1 up"\r\n{\t"Align"=TOP; /* } */ Characters{a dot DEFAULT;}}'
    font = load(text, name="1 UP")
    assert (font.name, font.height, art(font.render("a"))) == ("1 up", 1, "2")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("\ncharacters { a DOT; }", "2:1: font F has no default character"),
        ("\ncharacters { a DOT default; a DOT; }", "2:1: font F has no default character"),
        ("characters { a DOT default;\nb DOT default; }", "2:7: a second default; the first is on"),
        ("\ncharacters { }", "2:1: font F has no characters"),
        ("space = 1;", "1:1: font F has no characters"),
        ("characters { a DOT default; }\ncharacters { }", "2:1: a font has only one list"),
        ("characters {\na NONE default; }", "2:3: no WAD or PK3 given has the image NONE"),
        ("characters {\na PLAYPAL default; }", "2:3: a.wad: PLAYPAL: this is neither"),
        ("characters {\nab DOT default; }", "2:1: ab is not one ASCII character"),
        ('characters {\n"é" DOT default; }', '2:1: "é" is not one ASCII character'),
        ("fixedHeight = 3; characters {\na TALL default; }", "2:3: TALL is 4 pixels tall, but"),
        ("}\nfont f {", "2:6: font F is already defined on line 1"),
    ],
)
def test_a_fault_spoils_only_its_font(load, body, message):
    text = f"font F {{ {body} }} font Good {{ characters {{ a DOT default; }} }}"
    with pytest.raises(BspforgeError, match=re.escape(f"f.txt:{message}")):
        load(text, name="F")
    assert art(load(text, name="good").render("a")) == "2"


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("", None, "f.txt: it defines no font"),
        ("font A {} font B {}", None, "name one of its fonts: A, B"),
        ("font A {} font B {}", "C", "no font is called 'C'; it has A, B"),
        ('font "" {}', None, "1:6: a font needs a name"),
        ("font A {\nalign = left; }", None, "2:9: expected bottom, center or top, but found left"),
        ("font A {\ncolour = 1; }", None, "2:1: expected '}', align, characters, fixedHeight"),
        ("font A { characters {\n0 DOT; } }", None, "2:1: expected '}' or a name, but found 0"),
    ],
)
def test_other_errors(load, text, name, message):
    with pytest.raises(BspforgeError, match=re.escape(message)):
        load(text, name=name)


def test_huge_images_are_refused(load):
    font = load(f"font F {{ space = 2000000000; characters {{ {GLYPHS} }} }}")
    with pytest.raises(BspforgeError, match="2,000,000,000 by 4 pixels; the limit"):
        font.render(" ")
    with pytest.raises(BspforgeError, match="200,001 characters; the limit"):
        font.render("1" * 200_001)


def test_fonts_as_a_lump(load, tmp_path):
    (tmp_path / "fonts").mkdir()
    (tmp_path / "b.pk3").write_bytes(pk3({"Fonts.txt": SIMPLE, "dot.lmp": block(1, 1, 9)}))
    assert art(load_font("fonts", ["a.wad", "b.pk3"]).render("1")) == ". . . 9"
    assert art(load_font(tmp_path / "b.pk3", "a.wad").render("1")) == ". . . 9"
    assert art(load_font("b.pk3", ["b.pk3", "a.wad"]).render("1")) == ". . . 2"
    with pytest.raises(BspforgeError, match=r"a\.wad: it has no FONTS lump"):
        load_font("a.wad", "b.pk3")
    with pytest.raises(BspforgeError, match="other: there is no such file or lump"):
        load_font("other", "b.pk3")


def test_the_atlas_and_its_metrics_draw_the_same_text(load, cli, tmp_path):
    font = load(f'font F {{ useOffset = true; fixedWidthNumber = "0"; characters {{{GLYPHS}}} }}')
    assert cli("font", "f.txt", "--wad", "a.wad", "--atlas", "-o", "my font.png").returncode == 0
    lines = map(shlex.split, (tmp_path / "my font.fnt").read_text().splitlines())
    _, common, page, count, *chars = (dict(f.split("=") for f in line[1:]) for line in lines)
    chars = {int(char["id"]): {key: int(value) for key, value in char.items()} for char in chars}
    assert (len(chars), common["lineHeight"]) == (int(count["count"]), "4")
    drawn, pen, text = Image.new("RGBA", (50, 9)), 0, "T1 m0?1"
    with Image.open(tmp_path / page["file"]) as sheet:
        assert sheet.size == (int(common["scaleW"]), int(common["scaleH"]))
        for c in (chars.get(ord(character), chars[-1]) for character in text):
            glyph = sheet.crop((c["x"], c["y"], c["x"] + c["width"], c["y"] + c["height"]))
            drawn.paste(glyph, (pen + c["xoffset"], c["yoffset"]))
            pen += c["xadvance"]
    assert visible(drawn) == visible(font.render(text))


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("f.fnt --wad a.wad --atlas -o f.png", 1, "f.fnt: this would replace a file that is read"),
        ("f.fnt --text -5% -o f.png", 1, "f.fnt:1:25: no WAD or PK3 given has the image TALL"),
        ("f.fnt --wad a.wad --text a -o a.wad", 2, "must end in .png"),
    ],
)
def test_a_failed_command_writes_nothing(load, cli, tmp_path, arguments, status, message):
    (tmp_path / "f.fnt").write_text(SIMPLE)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = cli("font", *arguments.split())
    assert (result.returncode, message in result.stderr) == (status, True), result.stderr
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}
