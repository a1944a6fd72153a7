"""The shapes in KML, KMZ, shapefiles and GeoPackages, read through pyogrio.

GDAL picks its driver by a file's content, and some drivers open other files or URLs. So it only gets
copies in a temporary folder, under our own names, whose content is known to be of one of these formats.
"""

import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree

import shapely

from coop_search.core.errors import InputError
from coop_search.formats.area_shapes import DrawnShape, feature_shapes, into_degrees

MAGIC = {".shp": b"\0\0\x27\x0a", ".gpkg": b"SQLite format 3\0"}
SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
KML_NAMESPACE = "http://www.opengis.net/kml/2.2"
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
KML_SHAPES = ("Polygon", "LineString", "LinearRing", "Point", "MultiGeometry")


def shapefile_parts(path: Path) -> list[Path]:
    """The files beside a .shp that belong to it."""
    namesakes = (other for other in path.parent.iterdir() if other.stem == path.stem)
    return sorted(other for other in namesakes if other.suffix.lower() in SHAPEFILE_PARTS)


def unzipped(path: Path, max_bytes: int) -> dict[str, bytes]:
    """The files in a .zip or .kmz, without those that macOS adds."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.infolist() if not each.filename.startswith("__MACOSX/")]
            if sum(member.file_size for member in members) > max_bytes:
                raise InputError(f"unzips to over {max_bytes:,} bytes, the limit; export a smaller part")
            return {member.filename: archive.read(member) for member in members}
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(f"cannot be unzipped ({error}); export or copy it again") from error


def layer_shapes(files: Mapping[str, bytes]) -> list[DrawnShape]:
    """In degrees, from every layer of every file."""
    named = {PurePosixPath(name.lower()): content for name, content in files.items()}
    shapes: list[DrawnShape] = []
    for name, content in named.items():
        if name.suffix in (".geojson", ".plan", ".poly", ".kmz", ".zip"):
            raise InputError(f"holds {name.name!r}, which cannot be read inside a zip file; unzip it")
        if not content.startswith(MAGIC.get(name.suffix, b"")):
            raise InputError(f"{name.name!r} is not a real {name.suffix} file; export it again")
        with TemporaryDirectory() as folder:
            copy = Path(folder, "area" + name.suffix)
            if name.suffix == ".kml":
                shapes += _kml_shapes(content, copy, name.stem)
            elif name.suffix == ".gpkg":
                copy.write_bytes(content)
                shapes += _table_shapes(f"GPKG:{copy}", None)
            elif name.suffix == ".shp":
                for suffix in SHAPEFILE_PARTS:
                    if name.with_suffix(suffix) in named:
                        copy.with_suffix(suffix).write_bytes(named[name.with_suffix(suffix)])
                    elif suffix != ".cpg":
                        raise InputError(f"lacks {name.stem + suffix!r}; keep a shapefile's files together")
                shapes += _table_shapes(str(copy), name.stem)
    return shapes


def _table_shapes(source: str, name: str | None) -> Iterator[DrawnShape]:
    for layer, crs, features in _layers(source):
        if not crs:
            raise InputError("names no coordinate system; export it in WGS 84 (EPSG:4326)")
        shapes = [shape for feature in features for shape in feature_shapes(*feature, (name or layer,))]
        into_degrees(shapes, crs)
        yield from shapes


def _layers(source: str) -> Iterator[tuple[str, str | None, list[tuple[Any, dict[str, Any]]]]]:
    """Each layer's name, coordinate system, and GeoJSON geometries with their properties."""
    import pyogrio
    from pyogrio.errors import DataLayerError, DataSourceError

    try:
        with warnings.catch_warnings(action="ignore"):  # a shape that is lost shows as an empty one
            names = [name for name, geometry_type in pyogrio.list_layers(source) if geometry_type]
            tables = [
                pyogrio.raw.read(source, name, force_2d=True, datetime_as_string=True) for name in names
            ]
        for name, (about, _, geometries, columns) in zip(names, tables, strict=True):
            keys, features = [key.lower() for key in about["fields"]], []
            for geometry, *row in zip(shapely.from_wkb(geometries, on_invalid="fix"), *columns, strict=True):
                if geometry is None:
                    raise InputError("has a shape that is empty or damaged; redraw or delete it")
                features.append((geometry.__geo_interface__, dict(zip(keys, row, strict=True))))
            yield name, about["crs"], features
    except (DataLayerError, DataSourceError, shapely.errors.ShapelyError) as error:
        raise InputError("is cut short or damaged; export or copy it again") from error


def _kml_shapes(content: bytes, copy: Path, name: str) -> Iterator[DrawnShape]:
    """GDAL forgets which folder holds which, and some builds drop a placemark's data. Both can mark a zone,
    so they are read here, and GDAL gets the geometries alone."""
    root = ElementTree.fromstring(content)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.find(".//NetworkLink") is not None:
        raise InputError("has a network link, which is not followed; save what it shows in the file itself")
    for coordinates in root.iter("coordinates"):
        for number in (coordinates.text or "").replace(",", " ").split():
            if not NUMBER.fullmatch(number):  # GDAL would take it for 0
                raise InputError(f"has the coordinate {number[:30]!r}, which is not a number; correct it")
    bare = ElementTree.Element("kml", xmlns=KML_NAMESPACE)
    document = ElementTree.SubElement(bare, "Document")
    marks = []
    for placemark, folders in _placemarks(root, (name,)):
        elements = [child for child in placemark if child.tag in KML_SHAPES]
        if not elements:
            yield DrawnShape("empty shape", [], _kml_properties(placemark), folders)
        for element in elements:
            ElementTree.SubElement(document, "Placemark").append(_one_ring_to_a_hole(element))
            marks.append((_kml_properties(placemark), folders))
    ElementTree.ElementTree(bare).write(copy, "utf-8", xml_declaration=True)
    geometries = [each for *_, features in _layers(str(copy)) for each, _ in features] if marks else []
    if len(geometries) != len(marks):
        raise InputError("has a shape that is empty or damaged; redraw or delete it")
    for geometry, (properties, folders) in zip(geometries, marks, strict=True):
        yield from feature_shapes(geometry, properties, folders)


def _one_ring_to_a_hole(element: ElementTree.Element) -> ElementTree.Element:
    """Some programs put every hole in one innerBoundaryIs, of which GDAL keeps a single ring."""
    for polygon in list(element.iter("Polygon")):
        for boundary in polygon.findall("innerBoundaryIs"):
            polygon.remove(boundary)
            for ring in boundary.findall("LinearRing"):
                ElementTree.SubElement(polygon, "innerBoundaryIs").append(ring)
    return element


def _placemarks(
    parent: ElementTree.Element, folders: tuple[str, ...]
) -> Iterator[tuple[ElementTree.Element, tuple[str, ...]]]:
    folders += tuple(filter(None, [parent.findtext("name")]))
    for child in parent:
        if child.tag == "Placemark":
            yield child, folders
        elif child.tag in ("Document", "Folder"):
            yield from _placemarks(child, folders)


def _kml_properties(placemark: ElementTree.Element) -> dict[str, Any]:
    data = (*placemark.iter("Data"), *placemark.iter("SimpleData"))
    return {key.lower(): placemark.findtext(key) for key in ("name", "description", "styleUrl")} | {
        each.get("name", "").lower(): each.findtext("value", each.text) for each in data
    }
