"""What the processes of one launch tell each other, through files in its temporary folder.

Topics would also reach other machines, and `ros2 launch` cannot hear them. Uses the standard library alone.
"""

import os
from dataclasses import dataclass
from pathlib import Path

LAUNCH_FOLDER = "COOP_SEARCH_LAUNCH_FOLDER"


@dataclass(frozen=True)
class LaunchState:
    """Whether the mission is over, and whether RViz is open."""

    folder: Path

    @classmethod
    def of_this_process(cls) -> "LaunchState | None":
        """None for a node that was started by hand."""
        return cls(Path(os.environ[LAUNCH_FOLDER])) if LAUNCH_FOLDER in os.environ else None

    def end_mission(self) -> None:
        """Every node but the caller then stops."""
        (draft := self.folder / "over.draft").write_text(str(os.getpid()))
        draft.replace(self.folder / "over")

    def is_over(self) -> bool:
        return (self.folder / "over").exists()

    def must_stop(self) -> bool:
        return self._read("over") not in (None, str(os.getpid()))

    def note_rviz(self, pid: int | None = None) -> None:
        """With no `pid`, it is about to start."""
        (self.folder / "rviz.pid").write_text(str(pid or ""))

    def has_rviz(self) -> bool:
        pid = self._read("rviz.pid")
        return pid == "" or (pid is not None and Path("/proc", pid).exists())

    def _read(self, name: str) -> str | None:
        try:
            return (self.folder / name).read_text()
        except FileNotFoundError:
            return None
