"""Opening users' files, gzipped or not, and naming them in errors."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast
from xml.etree.ElementTree import ParseError, iterparse
from xml.parsers.expat import ExpatError

from coop_search.core.errors import InputError

GZIP_MAGIC = b"\x1f\x8b"


def open_bytes(path: Path) -> BinaryIO:
    with path.open("rb") as file:
        zipped = file.read(2) == GZIP_MAGIC
    return cast(BinaryIO, gzip.open(path)) if zipped else path.open("rb")


def root_tag(path: Path) -> str:
    """The name of an XML file's outermost element, without its namespace; empty if it is not XML."""
    with open_bytes(path) as file:
        try:
            _, root = next(iterparse(file, ("start",)))
        except (ParseError, LookupError, ValueError):  # the last two for encodings that expat lacks
            return ""
    return root.tag.rpartition("}")[2]


def inflated_bytes(path: Path) -> int:
    """The size of an .npz file's arrays, without inflating them."""
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


@contextmanager
def reading(path: Path, max_bytes: int) -> Iterator[None]:
    """Refuses a missing, empty or oversized file, and puts its name before each error raised inside."""
    try:
        size = path.stat().st_size
        if not size and path.is_file():
            raise InputError("is empty; export it again")
        if size > max_bytes:
            raise InputError(f"has {size:,} bytes, and the limit is {max_bytes:,}; export a smaller part")
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (EOFError, zlib.error, gzip.BadGzipFile, ExpatError, ParseError) as error:
        raise InputError(f"{path}: is cut short or damaged ({error}); export or copy it again") from error
    except UnicodeError as error:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}; check the name") from error
    except MemoryError as error:
        raise InputError(f"{path}: does not fit in the memory that is free; export a smaller part") from error
