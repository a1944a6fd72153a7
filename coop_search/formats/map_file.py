"""Occupancy maps as Nav2's map_server reads them: a YAML file that names an image."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
import yaml
from PIL import Image
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from scipy import ndimage

from coop_search.core.arrays import Bools
from coop_search.core.errors import InputError
from coop_search.formats.scenario_yaml import load
from coop_search.formats.streams import reading

MAX_YAML_BYTES, MAX_IMAGE_BYTES = 100_000, 200_000_000
MAX_SIDE_CELLS = 8192
IMAGE_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "TIFF", "GIF")  # the first is also Pillow's name for PGM
UNKNOWN_GREY = 205  # as map_saver writes it
NOT_A_MAP = "is not a Nav2 map; give the YAML file that map_saver wrote, which names the image"


class MapHeader(BaseModel):
    """The YAML file's keys. Like map_server, it passes over any others."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    image: str = Field(min_length=1)
    resolution: float = Field(ge=1e-3, le=100)
    origin: tuple[float, float, float]
    negate: bool
    occupied_thresh: float = Field(ge=0, le=1)
    free_thresh: float = Field(ge=0, le=1)
    mode: Annotated[Literal["trinary", "scale", "raw"], BeforeValidator(lambda mode: str(mode).lower())] = (
        "trinary"
    )


class OccupancyMap(NamedTuple):
    """Cells as [row, column] from the south-west. Those neither occupied nor unknown are free."""

    occupied: Bools
    unknown: Bools
    corner_m: tuple[float, float]
    cell_m: float


def read_map(path: Path) -> OccupancyMap:
    with reading(path, MAX_IMAGE_BYTES):
        header = _read_header(path)
        image = path.parent / header.image
        with reading(image, MAX_IMAGE_BYTES):
            grey, transparent = _read_image(image)
    occupied, unknown = _classify(header, grey, transparent)
    return OccupancyMap(occupied[::-1], unknown[::-1], header.origin[:2], header.resolution)


def _read_header(path: Path) -> MapHeader:
    if path.stat().st_size > MAX_YAML_BYTES:
        raise InputError(NOT_A_MAP)
    try:
        keys = load(path.read_bytes())[0]
    except yaml.YAMLError as error:
        raise InputError(f"{NOT_A_MAP} ({' '.join(str(error).split()):.150})") from error
    if not isinstance(keys, dict) or "image" not in keys:
        raise InputError(NOT_A_MAP)
    try:
        header = MapHeader.model_validate(keys)
    except ValidationError as error:
        fault = error.errors()[0]
        key = fault["loc"][0]
        if key not in keys:
            raise InputError(f"{key} is missing; add it, as map_server needs it too") from None
        need = "write [x, y, yaw]" if key == "origin" else fault["msg"].replace("Input", "it")
        raise InputError(f"{key} cannot be {keys[key]!r:.60}: {need}") from None
    if header.free_thresh > header.occupied_thresh:
        raise InputError("free_thresh is above occupied_thresh; swap them")
    if abs(header.origin[2]) > 1e-6:
        raise InputError(
            f"origin has a yaw of {header.origin[2]:g}, which RViz obeys but Nav2's costmaps ignore; "
            "set it to 0, and turn the image instead"
        )
    return header


def _read_image(path: Path) -> tuple[np.ndarray[tuple[int, ...], np.dtype[np.uint8]], Bools]:
    """Each pixel's grey, and whether it is at all transparent."""
    too_large = f"is over {MAX_SIDE_CELLS} pixels a side; crop it, or save it at a coarser resolution"
    try:
        with Image.open(path, formats=IMAGE_FORMATS) as image:
            if max(image.size) > MAX_SIDE_CELLS:
                raise InputError(too_large)
            if image.mode.startswith("I"):  # of 16 bits, which Pillow would clip
                grey = np.rint(np.asarray(image) / 257).astype(np.uint8)
                return grey, np.zeros(grey.shape, bool)
            pixels = np.asarray(image.convert("RGBA").convert("LA"))
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"is not a whole PGM, PNG or BMP image ({error}); save the map again") from error
    return pixels[..., 0], pixels[..., 1] < 255


def _classify(
    header: MapHeader, grey: np.ndarray[tuple[int, ...], np.dtype[np.uint8]], transparent: Bools
) -> tuple[Bools, Bools]:
    """The occupied cells and the unknown."""
    if header.mode == "raw":
        return grey == 100, grey > 100
    shades = np.arange(256) / 255
    occupancies = shades if header.negate else 1 - shades
    free = (occupancies <= header.free_thresh)[grey] & ~transparent
    occupied = (occupancies >= header.occupied_thresh)[grey] & ~transparent & ~free
    if header.mode == "scale":
        return occupied, transparent
    # map_saver's own free_thresh of 0.25 makes its grey free. Walled-off patches of it are still not floor.
    mapped = free & (grey != UNKNOWN_GREY)
    return occupied, ~occupied & ~(ndimage.binary_propagation(mapped, mask=free) if mapped.any() else free)
