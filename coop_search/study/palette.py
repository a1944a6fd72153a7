"""The colours of vehicles and of ground never searched, the same in every picture."""

VEHICLE_COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7b3294", "#8c510a", "#01665e")
UNSEEN_COLOUR = "#d9d9d9"


def vehicle_colour(index: int) -> str:
    return VEHICLE_COLOURS[index % len(VEHICLE_COLOURS)]
