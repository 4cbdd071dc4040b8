"""Runs the programs of tests/runtime/hud, and reads the panel in what the X server showed."""
import math
import re
from array import array

from harness import BUILD, ROOT, profile
from vulkan_support import ScenarioRun, lavapipe

PROGRAMS = BUILD / "tests" / "runtime" / "hud"
WIDTH, HEIGHT = 200, 164
COMPACT_HEIGHT, LIMIT_Y, HITCH_Y = 26, 80, 90
MAGENTA = (255, 0, 255)
INKS = {"background": (16, 18, 24), "well": (30, 34, 44), "share": (52, 60, 78),
        "label": (168, 176, 192), "text": (255, 255, 255), "frame": (72, 168, 136),
        "hitch": (255, 72, 72), "cpu": (96, 176, 255), "gpu": (255, 184, 72)}
TEXT_INKS = {"label", "text", "cpu", "gpu"}


def read_font():
    """Characters by their nine rows of five."""
    source = (ROOT / "runtime/hud/font.c").read_text()
    rows = [row.split() for row in re.findall(r'"([.# ]{60,})"', source)]
    glyphs = [glyph for band in range(0, len(rows), 9) for glyph in zip(*rows[band:band + 9])]
    return {glyph: chr(32 + index) for index, glyph in enumerate(glyphs)}


FONT = read_font()


def blend(ink, opacity, linear):
    """Over the program's magenta. A surface that encodes sRGB blends light, not its codes."""
    def light(code):
        value = code / 255
        return value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4

    def code(value):
        return 255 * (12.92 * value if value <= 0.0031308 else 1.055 * value ** (1 / 2.4) - 0.055)

    decode, encode = (light, code) if linear else (float, float)
    return [encode(opacity * decode(own) + (1 - opacity) * decode(below))
            for own, below in zip(ink, MAGENTA)]


def ink_of(colour, opacity, linear):
    if opacity == 1:
        return {exact: name for name, exact in INKS.items()}[colour]
    blended = {name: blend(INKS[name], opacity, linear) for name in ("background", "well", "share")}
    colours = INKS | blended | {"outline": INKS["background"]}
    name = min(colours, key=lambda name: math.dist(colours[name], colour))
    assert math.dist(colours[name], colour) < 2.5, colour
    return name


class Panel:
    """Its inks at scale 1."""

    def __init__(self, inks):
        self.inks = inks

    def character(self, x, y, zoom):
        return FONT.get(tuple(
            "".join(".#"[self.inks[y + row * zoom][x + column * zoom] in TEXT_INKS]
                    for column in range(5)) for row in range(9)))

    def line(self, y, start=0, end=WIDTH, zoom=1):
        text, x = "", start
        while x + 5 * zoom <= end:
            found = self.character(x, y, zoom)
            if found and found != " " and self.inks[y + 6 * zoom][x - 1] not in TEXT_INKS:
                text, x = text + found, x + 6 * zoom
            else:
                text, x = text + " ", x + 1
        return " ".join(text.split())

    def stages(self):
        """Name to min, mean and max."""
        return {self.line(y, end=106): self.line(y, start=106).split() for y in range(112, 162, 10)}

    def bars(self):
        """The ink of each frame in the graph."""
        return [ink for ink in self.inks[58][4:-4] if ink != "well"]


class Snapshot:
    def __init__(self, path, bits=8):
        words = array("I", path.read_bytes())
        self.width, self.height, self.words, self.bits = words[0], words[1], words[2:], bits

    def colour(self, word):
        largest = (1 << self.bits) - 1
        return tuple(round((word >> self.bits * channel & largest) * 255 / largest)
                     for channel in (2, 1, 0))

    def row(self, y, left=0, right=None):
        return self.words[y * self.width:(y + 1) * self.width][left:right]

    def assert_untouched(self, words=None):
        assert set(map(self.colour, set(words or self.words))) == {MAGENTA}

    def panel(self, left=4, top=4, scale=1, height=HEIGHT, opacity=1.0, linear=False):
        """Checks that a whole panel lies exactly there, and that all else is the program's."""
        right, bottom = left + WIDTH * scale, top + height * scale
        outside = self.words[:top * self.width] + self.words[bottom * self.width:]
        for y in range(top, bottom):
            outside += self.row(y, 0, left) + self.row(y, right)
        self.assert_untouched(outside)

        rows = [self.row(y, left, right) for y in range(top, bottom)]
        for y, row in enumerate(rows):
            assert all(row[x::scale] == rows[y - y % scale][::scale] for x in range(scale))
        words = {word for row in rows for word in row}
        inks = {word: ink_of(self.colour(word), opacity, linear) for word in words}
        panel = Panel([[inks[word] for word in row[::scale]] for row in rows[::scale]])
        assert panel.inks[0][0] == "background"
        if height == HEIGHT:
            assert panel.line(4, start=90).startswith("1% low")
            assert panel.line(102).endswith("min mean max")
        return panel


class Shown(ScenarioRun):
    def snapshot(self, name="window", bits=8):
        return Snapshot(self.capture.parent / f"{name}.pixels", bits)

    def refusals(self):
        """Why surfaces got no panel, as the user was told at the time."""
        return re.findall(r"^drawprof: A window gets no panel: (.*)", self.stderr, re.M)

    def why_opaque(self):
        return re.findall(r"^drawprof: A window's panel is not see-.*?: (.*)", self.stderr, re.M)


def show(folder, api, *settings, env=None, hud=True, status=0, **options):
    words = [f"{name}={int(value)}" for name, value in options.items()]
    run = profile(folder, PROGRAMS / f"hud-{api}", *words, env=lavapipe() | (env or {}), cwd=folder,
                  status=status, settings=["--sample", "off", *["--hud"] * hud, *settings])
    return Shown(run.capture, run.stdout, run.stderr)
