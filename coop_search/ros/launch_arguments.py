"""The launch files' arguments, and the options of `coop-search launch` that they stand for.

Uses the standard library alone, like launch_plan.
"""

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from coop_search.core.errors import InputError
from coop_search.ros.launch_plan import BACKENDS

FROM_LAUNCH_FILE = "COOP_SEARCH_LAUNCH_FILE"  # in the environment of the nodes that one has started
OPTIONS = {
    "strategy": "The search strategy: a name, or FILE.py:NAME for your own",
    "seed": "The random seed of the world, the starts and the sensor noise",
    "traffic": "A file of recorded traffic to use as the targets",
    "area": "The area: GeoJSON, a .plan file or a Nav2 map.yaml",
    "speed": "A multiple of real time, or max",
    "backend": f"One of {', '.join(BACKENDS)}",
    "nodes": "Only these nodes, separated by commas",
    "out": "The output folder",
    "namespace": "The namespace of the team's nodes, topics and services",
    "rviz_config": "Your own RViz configuration",
}
SWITCHES = {
    "rviz": "Open RViz; by default, where it is installed and there is a display",
    "network": "Let nodes communicate beyond this machine; anyone on the network can then command "
    "the vehicles",
    "record": "Also write the topics to a rosbag2 MCAP in out",
    "overwrite": "Replace earlier results in out",
    "allow_code": "Allow the scenario file to name a Python file as its strategy, which is then run",
}
ARGUMENTS = {"set": "Settings to change, as key=value separated by spaces"} | OPTIONS | SWITCHES
# An option, and the space before its value if one follows: a placeholder, a path, or a setting.
OPTION = re.compile(r"(?<![^\s'(])--([a-z][a-z-]*)(?![\w/=-]|\.\w)( (?=[A-Z]{2}|\S*[=/]))?")


def options_of(arguments: Mapping[str, str]) -> list[str]:
    """An empty argument is left out."""
    given = {name: value for name, value in arguments.items() if value}
    options = [f"{_option(name)}={given[name]}" for name in OPTIONS if name in given]
    options += [f"--set={setting}" for setting in _settings(given.get("set", ""))]
    switches = {name: _truth(name, given[name]) for name in SWITCHES if name in given}
    options += [_option(name) for name, is_on in switches.items() if is_on]
    return options + ["--no-rviz"] * (switches.get("rviz") is False)


def likely_typos(names: Iterable[str]) -> list[str]:
    """Only a warning for each, since `ros2 launch` takes any name, and it may be a parent launch file's."""
    return [
        f"ignoring {name}:=; did you mean {close[0]}:=?"
        for name in names
        if (close := get_close_matches(name, ["scenario", *ARGUMENTS], 1, 0.75)) and close[0] != name
    ]


def with_arguments(message: str) -> str:
    """The message, with each option named as `ros2 launch` takes it."""

    def argument(option: re.Match[str]) -> str:
        name, space = option[1].replace("-", "_"), option[2] or ""
        if name in SWITCHES:
            return f"{name}:=true{space}"
        if name == "set":
            return "set:="
        return f"{name}:=" if name in OPTIONS else option[0]

    return OPTION.sub(argument, message)


def for_launcher(message: str) -> str:
    """A node's message, with options named as its launcher takes them."""
    return with_arguments(message) if FROM_LAUNCH_FILE in os.environ else message


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _settings(text: str) -> list[str]:
    """Spaces separate them, except within quotes or brackets."""
    try:
        words = shlex.split(text)
    except ValueError:
        raise InputError(f"set:={text}: a quote is not closed; close it") from None
    settings: list[str] = []
    for word in words:
        if settings and sum(map(settings[-1].count, "[{")) > sum(map(settings[-1].count, "]}")):
            settings[-1] += f" {word}"
        else:
            settings.append(word)
    return settings


def _truth(name: str, text: str) -> bool:
    answers = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
    if text.lower() not in answers:
        raise InputError(f"{name} cannot be {text!r}; use true or false")
    return answers[text.lower()]
