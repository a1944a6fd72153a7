"""Printing any text, wherever the output goes."""

import sys
from io import TextIOWrapper


def print_any_text() -> None:
    """Files and pipes get UTF-8, not Windows' code page. A terminal gets escapes for what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
