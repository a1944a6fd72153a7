"""Finding and running SUMO's programs."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from coop_search.core.errors import CoopSearchError, InputError

ERROR_LINES_SHOWN = 4


def run_program(name: str, options: Mapping[str, object], source: Path) -> None:
    """Run `sumo` or `netconvert`. What it refuses is blamed on the user's file, `source`."""
    program, environment = _find(name)
    quiet = {"no-warnings": True, "xml-validation": "never"}
    arguments = [f"--{option}={value}" for option, value in {**quiet, **options}.items()]
    done = subprocess.run(
        [program, *arguments],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode == 0:
        return
    lines = [line.strip() for line in done.stderr.splitlines() if line.strip() and "Quitting" not in line]
    said = " ".join(lines[-ERROR_LINES_SHOWN:])
    if "Error:" in done.stderr:
        raise InputError(f"{source}: SUMO's {name} refused it: {said} Fix that, or export the file again")
    raise CoopSearchError(
        f"{program} failed with status {done.returncode}: {said or 'no message'}; "
        "reinstall SUMO (pip install --force-reinstall eclipse-sumo) or point SUMO_HOME at one that works"
    )


def _find(name: str) -> tuple[str, dict[str, str]]:
    """The user's SUMO_HOME comes first, then the `sumo` extra, then the PATH."""
    wheel = find_spec("sumo")
    homes = [os.environ.get("SUMO_HOME"), str(Path(wheel.origin).parent) if wheel and wheel.origin else None]
    for home in filter(None, homes):
        if program := shutil.which(name, path=Path(home, "bin")):
            projections = Path(home, "data", "proj")
            own = (
                {"PROJ_DATA": str(projections), "PROJ_LIB": str(projections)} if projections.is_dir() else {}
            )
            return program, {**os.environ, **own, "SUMO_HOME": home}
    if program := shutil.which(name):
        return program, dict(os.environ)
    raise CoopSearchError(
        f"SUMO's {name} was not found; run `pip install 'coop_search[sumo]'`, or set SUMO_HOME to your own"
    )
