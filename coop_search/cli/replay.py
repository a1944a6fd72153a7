"""coop-search replay"""

from pathlib import Path
from typing import Annotated

import typer

from coop_search.cli.console import progress_bar


def replay(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The results of one run.")]) -> None:
    """Animate a run: replay.gif, and replay.html with a time slider and layer switches."""
    from coop_search.study.replay.animation import GIF_FRAMES, write_gif
    from coop_search.study.replay.page import write_page
    from coop_search.study.replay.show import Show

    show = Show.read(folder)
    write_page(show, folder / "replay.html")
    with progress_bar("drawing", GIF_FRAMES) as advance:
        write_gif(show, folder / "replay.gif", advance)
    print(f"Page: {folder / 'replay.html'}\nAnimation: {folder / 'replay.gif'}")
