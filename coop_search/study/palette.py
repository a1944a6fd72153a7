"""The colours of vehicles, the same in every picture and in RViz."""

VEHICLE_COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7b3294", "#8c510a", "#01665e")


def vehicle_colour(index: int) -> str:
    return VEHICLE_COLOURS[index % len(VEHICLE_COLOURS)]
