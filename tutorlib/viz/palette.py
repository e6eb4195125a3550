"""The colours and shapes that both renderers use.

A colour code is a cluster index, from 0, or one of the negative roles below.
"""

from math import cos, pi, sin

from ..numerics.types import NOISE

PLAIN = -2  # grey: unassigned points and background marks
INK = -3  # the colour of text
ACCENT = -4  # emphasis

# Okabe and Ito's colour-blind-safe set, then three more. Nine hues and seven shapes
# give 63 distinct combinations. ACCENT differs from every other colour under
# deuteranopia and protanopia too.
LIGHT = {
    "hues": "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #5b3fa8 #99992b #7a4a1c",
    "roles": "#6b7280 #a3abb8 #1c2330 #2000f8",  # NOISE, PLAIN, INK, ACCENT
    "background": "#ffffff",
    "grid": "#e9ecf1",
    "muted": "#525b6b",
}
DARK = {
    "hues": "#3d9be9 #f2b134 #1fc597 #e394c0 #9bdcff #f57a2e #a690f0 #d6d65a #bd8a5a",
    "roles": "#9aa3b2 #687182 #f1f3f7 #f8f8b0",
    "background": "#16191f",
    "grid": "#272c36",
    "muted": "#b0b8c6",
}

type Outline = list[tuple[float, float]]


def create_polygon(
    vertex_count: int, radius: float, rotation: float = 0, inner_ratio: float = 1
) -> Outline:
    """Return a regular polygon of `radius`, or a star if `inner_ratio` < 1.

    The first vertex is at the top, rotated by `rotation` vertex intervals.
    """
    angles = [2 * pi * (i + rotation) / vertex_count for i in range(vertex_count)]
    radii = [radius * (inner_ratio if i % 2 else 1) for i in range(vertex_count)]
    return [(round(r * sin(a), 3), round(r * cos(a), 3)) for r, a in zip(radii, angles)]


# Each has about the area of the unit circle, so that no cluster looks heavier.
SHAPES = [
    create_polygon(24, 1),
    create_polygon(3, 1.45),
    create_polygon(4, 1.25, rotation=0.5),
    create_polygon(4, 1.3),
    create_polygon(3, 1.45, rotation=0.5),
    create_polygon(10, 1.5, inner_ratio=0.5),
    create_polygon(5, 1.15),
]
CROSS = create_polygon(8, 1.4, rotation=1, inner_ratio=0.27)  # noise


def hex_color(color: int) -> str:
    """Return the light theme's hexadecimal colour for the code `color`."""
    if color < 0:
        return LIGHT["roles"].split()[-color - 1]
    hues = LIGHT["hues"].split()
    return hues[color % len(hues)]


def get_shape(color: int) -> Outline:
    """Return the marker outline for the code `color`."""
    return CROSS if color == NOISE else SHAPES[max(color, 0) % len(SHAPES)]


def get_dot_radius(point_count: int) -> float:
    """Return the radius of a dot in pixels, in a panel of `point_count` points."""
    return min(7.0, max(1.1, 4.0 * (300 / max(point_count, 1)) ** 0.26))
