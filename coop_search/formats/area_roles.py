"""Which of a file's shapes are searched and which are no-fly zones. In doubt, the user is asked."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.errors import InputError
from coop_search.formats.area_shapes import NAME_KEYS, DrawnShape
from coop_search.models.site.settings import Role, Roles

# These match text as `_words` gives it.
NO_FLY = re.compile(
    r"\b((no|not) ?(fly|flight|go(zone|area)?\b|drone|entry)|keep ?out|off limits|exclu(de|sion)"
    r"|prohibited|restricted|forbidden)|nofly|nfz"
)
SEARCH = re.compile(r"\b(search|survey|segment|assignment|dfence|aoi|area of interest)\b")
NEGATION = re.compile(r"\b(no(?! \d)|non|not|don t|never|un(safe|author))\b|\bavoid")
HAZARD = re.compile(
    r"\b(air(port|field|strip|space)|aerodrome|heli(pad|port)|runway|danger|hazard|obstacle|prison|military"
    r"|power ?line|restriction|authori[sz]ation|notam|(tfr|ctr|atz|frz|ban|banned|closed)\b)"
    r"|verbo[td]|sperr|interdi|prohibi|proibi|vietat|禁"
)
MIXED = re.compile(r"\b(and|with|without|minus)\b")  # as in a layer called "Field and no-fly zones"
CLASS_KEY = re.compile(r".*(type|kind|role|zone|class|category|status|restriction|layer|folder)")
PERMISSION_KEY = re.compile(r"fly|allow|permit")
YES, NO = ("true", "yes", "y", "t", "1", "1 0"), ("false", "no", "n", "f", "0", "0 0")
OVERLAP_SHARE = 0.05  # of the smaller polygon; neighbours drawn by hand overlap by less
FILLED_SHARE = 0.5  # of a hole
MAX_LISTED = 5


def with_roles(shapes: Sequence[DrawnShape], roles: Roles) -> list[DrawnShape]:
    """Each with the role that the setting, its format or its marks give. Unmarked polygons keep None."""
    named: dict[Role, set[str]] = {role: set(getattr(roles, role)) for role in get_args(Role)}
    known = {key for shape in shapes for key in (shape.name, str(shape.number))}
    if unknown := set().union(*named.values()) - known:
        raise InputError(
            f"has no shape with the name or number {min(unknown)!r}; correct area.roles, "
            f"choosing from {listed(shapes)}"
        )
    common = set(shapes[0].layers).intersection(*(shape.layers for shape in shapes))
    given = [_set_role(shape, named) or shape.role for shape in shapes]
    marked = [
        replace(shape, role=role or _marked_role(shape, common))
        for shape, role in zip(shapes, given, strict=True)
    ]
    for shape in marked:
        if not shape.has_inside and shape.role != "ignore":
            raise InputError(
                f"{shape.label} seems to be {'a no-fly zone' if shape.role == 'no_fly' else 'an area'}, "
                "but has no inside; draw it as a polygon or circle, or ignore it with "
                f"--set area.roles.ignore={shape.number}"
            )
    searched = [
        shape for shape, role in zip(marked, given, strict=True) if shape.role == "search" and not role
    ]
    _refuse_odd_ones([shape for shape in marked if shape.role is None], searched)
    return marked


def refuse_overlaps(
    shapes: Sequence[DrawnShape], grounds: Sequence[BaseGeometry], holes: list[BaseGeometry]
) -> None:
    """An unmarked polygon over another, or in the place of its hole, may well be meant as a zone."""
    tree = shapely.STRtree(grounds)
    for shape, ground in zip(shapes, grounds, strict=True):
        for index in sorted(tree.query(ground, "intersects")) if shape.role is None else ():
            other = grounds[index]
            if shapes[index].name == shape.name and other.equals(ground):
                continue
            if ground.intersection(other).area > OVERLAP_SHARE * min(ground.area, other.area):
                pair = sorted([shape, shapes[index]], key=lambda each: each.number)
                raise _unclear(f"{pair[0].label} and {pair[1].label} overlap", pair)
    for hole in holes:
        for index in tree.query(hole, "intersects"):
            shared_m2 = hole.intersection(grounds[index]).area
            if shapes[index].role is None and shared_m2 > FILLED_SHARE * max(hole.area, grounds[index].area):
                raise _unclear(f"{shapes[index].label} fills a hole in another polygon", [shapes[index]])


def listed(shapes: Sequence[DrawnShape]) -> str:
    more = f" and {len(shapes) - MAX_LISTED:,} more" if len(shapes) > MAX_LISTED else ""
    return ", ".join(shape.label for shape in shapes[:MAX_LISTED]) + more


def _set_role(shape: DrawnShape, named: Mapping[Role, set[str]]) -> Role | None:
    roles = [role for role, keys in named.items() if keys & {shape.name, str(shape.number)}]
    if len(roles) > 1:
        raise InputError(f"{shape.label} is in both area.roles.{roles[0]} and .{roles[1]}; keep one")
    return roles[0] if roles else None


def _marked_role(shape: DrawnShape, common_layers: set[str]) -> Role | None:
    """A layer can mark a zone, but not a search area: people keep both in a folder called "Search"."""
    values = _values(shape)
    flags = {key: value for key, value in values.items() if key == "inclusion" or NO_FLY.search(key)}
    marks = [value for key, value in values.items() if key in NAME_KEYS or CLASS_KEY.fullmatch(key)]
    is_flagged = any(value in (NO if key == "inclusion" else YES) for key, value in flags.items())
    if is_flagged or any(map(NO_FLY.match, marks)):
        return "no_fly"
    odd_flags = [key for key, value in flags.items() if value not in YES + NO]
    is_cleared = len(flags) > len(odd_flags)
    is_searched = is_cleared or bool(_matching(SEARCH, marks))
    layers = [_words(layer) for layer in shape.layers if layer not in common_layers]
    zone_marks = _matching(NO_FLY, marks + [layer for layer in layers if not MIXED.search(layer)])
    if not shape.has_inside:
        return "no_fly" if zone_marks or odd_flags else "ignore"
    denials = [] if is_cleared else [mark for mark in marks if NEGATION.search(NO_FLY.sub("", mark))]
    if zone_marks and not (is_searched or denials or _matching(SEARCH, zone_marks)):
        return "no_fly"
    doubts = zone_marks + odd_flags + denials
    if not is_searched:
        wholes = [layer for layer in map(_words, sorted(common_layers)) if not MIXED.search(layer)]
        doubts += _matching(NO_FLY, [*values.values(), *layers, *wholes]) + _matching(HAZARD, marks + layers)
        doubts += [value for key, value in values.items() if key == "geofence type"]
        doubts += _matching(PERMISSION_KEY, [key for key, value in values.items() if value in NO])
    if doubts:
        raise _unclear(f"{shape.label} may be a no-fly zone, going by {doubts[0][:60]!r}", [shape])
    return "search" if is_searched else None


def _refuse_odd_ones(unmarked: list[DrawnShape], searched: list[DrawnShape]) -> None:
    """Unmarked polygons are searched only if the file treats them all alike."""
    if unmarked and searched:
        raise _unclear(f"{searched[0].label} is marked for search, but not {listed(unmarked)}", unmarked)
    for shape in unmarked[1:]:
        if _class_of(shape) != _class_of(unmarked[0]):
            pair = [unmarked[0], shape]
            raise _unclear(f"{pair[0].label} and {shape.label} differ in layer, type or flags", pair)


def _class_of(shape: DrawnShape) -> object:
    return (
        shape.kind,
        shape.layers,
        {key: value for key, value in _values(shape).items() if CLASS_KEY.fullmatch(key)},
        {key for key, value in shape.properties.items() if isinstance(value, bool | np.bool_) and value},
    )


def _unclear(doubt: str, shapes: Sequence[DrawnShape]) -> InputError:
    return InputError(
        f"{doubt}; give each shape's number or name in area.roles.search, .no_fly, .fence or .ignore, "
        f"such as --set 'area.roles.no_fly=[{[each for each in shapes if each.role is None][-1].number}]'"
    )


def _values(shape: DrawnShape) -> dict[str, str]:
    written = {key: value for key, value in shape.properties.items() if value is not None}
    return {
        _words(key): words for key, value in written.items() if (words := _words(value)) not in ("", "nan")
    }


def _words(text: object) -> str:
    """In lower case with single spaces, so that AirportNFZ_2 is "airport nfz 2"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(text))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.lower()))


def _matching(pattern: re.Pattern[str], texts: Iterable[str]) -> list[str]:
    return list(filter(pattern.search, texts))
