"""Failures that users see as one message instead of a traceback."""


class CoopSearchError(Exception):
    """The job could not be done. The command line exits with status 1."""


class InputError(CoopSearchError):
    """Bad input; the message names the file, place, cause and fix. The command line exits with status 2."""


class SettingError(InputError):
    """A bad setting. Whoever knows where the key was written adds the file and line."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key = key
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}" if self.key else self.problem
