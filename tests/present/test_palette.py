from itertools import combinations

import numpy as np
import pytest

from fqgview.present.palette import DARK, LIGHT

pytestmark = pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])

# Machado, Oliveira and Fernandes 2009, at full severity, on linear RGB.
VISION = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def contrast(one, other):
    darker, lighter = sorted(TO_XYZ[1] @ linear(colour) + 0.05 for colour in (one, other))
    return lighter / darker


def lab(colour, vision):
    x, y, z = np.cbrt(TO_XYZ @ np.clip(VISION[vision] @ linear(colour), 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISION)
def test_topics_differ_for_every_kind_of_colour_vision(palette, vision):
    for one, other in combinations(palette.hues, 2):
        assert np.linalg.norm(lab(one, vision) - lab(other, vision)) >= 20, (one, other)


def test_text_is_readable_on_every_background(palette):
    for background in (palette.surface, palette.highlight):
        assert min(contrast(palette.text, background), contrast(palette.muted, background)) >= 4.5


def test_hues_and_lines_stand_out_from_the_surface(palette):
    assert min(contrast(colour, palette.surface) for colour in (*palette.hues, palette.line)) >= 3


def test_no_colour_of_a_writer_hides_text(palette):
    levels = ("00", "40", "a0", "ff")
    colours = [f"#{red}{green}{blue}" for red in levels for green in levels for blue in levels]
    backgrounds = {palette.surface, palette.highlight, *filter(None, map(palette.tint, colours))}
    inks = set(map(palette.readable, colours))
    assert min(contrast(ink, background) for ink in inks for background in backgrounds) >= 4.5
