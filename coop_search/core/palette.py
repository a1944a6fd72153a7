"""The colours of every picture. They stay apart for each kind of colour blindness.

Strong colours are kept for vehicles and for what the operator must notice. What is searched for is grey or
black, and is told apart by its shape. Maps are pale, so that any line shows on them.
"""

VEHICLE_COLOURS = ("#1866ff", "#007649", "#f08200", "#bd2d98", "#209ad1", "#551e00", "#490961", "#000088")

TROUBLE = "#e8140c"
NO_FLY = "#b80133"
OPERATOR = "#9700c2"  # the marks that orders leave

PAPER = "#ffffff"
INK = "#37414a"  # text, boundaries, and what the team believes
TARGET = "#8c9196"
DETECTED = "#000000"

ROAD, TRAIL, WATER, CONTOUR = "#bcc2c7", "#b09c88", "#a3cfe6", "#dcd3c6"

HEAT, HEAT_PEAK = "#ffe694", "#f4be68"
DEEP_HEAT = "#c8560a"  # for a map that has no vehicles on it
REWARD, UNSEARCHED, COVER = "#bfcad0", "#ececec", "#dfeedb"
KEEP_OUT = "#f2d1da"  # on a floor plan

FILL_OPACITY = 0.18  # of filled lines


def vehicle_colour(index: int) -> str:
    return VEHICLE_COLOURS[index % len(VEHICLE_COLOURS)]


def rgb_of(colour: str) -> tuple[float, ...]:
    """Red, green and blue from 0 to 1, of a colour such as #1866ff."""
    return tuple(level / 255 for level in bytes.fromhex(colour[1:]))
