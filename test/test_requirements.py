"""The pinned files in requirements/ against what pyproject.toml declares."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def versions(lines):
    """The lowest that each requirement names."""
    return {
        each.name.lower(): min(Version(bound.version) for bound in each.specifier)
        for each in map(Requirement, lines)
    }


def pins(name):
    lines = (ROOT / "requirements" / name).read_text().splitlines()
    return versions(line for line in lines if line and not line.startswith("#"))


def test_the_lowest_versions_are_the_declared_floors():
    assert pins("lowest.txt") == versions(
        PROJECT["dependencies"] + PROJECT["optional-dependencies"]["mavlink"]
    )


def test_every_dependency_has_a_tested_version_within_its_range():
    tested = pins("run.txt")
    assert all(tested[name] >= floor for name, floor in versions(PROJECT["dependencies"]).items())
