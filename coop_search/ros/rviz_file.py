"""The file that RViz opens, and saves its user's changes to."""

from itertools import count
from pathlib import Path

import yaml

from coop_search.core.errors import InputError
from coop_search.formats.ledger import Ledger


def check_rviz_file(path: Path) -> None:
    """Given any other file, RViz would show an empty window, and replace the file on Save."""
    try:
        content = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); check --rviz-config") from error
    except yaml.YAMLError:
        content = None
    if not isinstance(content, dict) or "Visualization Manager" not in content:
        raise InputError(f"{path}: is not a file that RViz has saved; check --rviz-config")


def write_rviz_file(folder: Path, configuration: str) -> Path:
    """As `view.rviz`, or as `view-2.rviz` and so on if the user has saved that one."""
    ledger = Ledger(folder, "rviz")
    names = ("view.rviz" if number == 1 else f"view-{number}.rviz" for number in count(1))
    name = next(name for name in names if name in ledger.ours() or not (folder / name).exists())
    with ledger.drafts() as drafts:
        (drafts / name).write_text(configuration, encoding="utf-8")
        ledger.publish({name: drafts / name})
    return folder / name
