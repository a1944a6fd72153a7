"""coop-search replay"""

from pathlib import Path
from typing import Annotated

import typer

from coop_search.cli.console import progress_bar

PAGE, ANIMATION = "replay.html", "replay.gif"


def replay(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The results of one run.")]) -> None:
    """Animate a run: replay.gif, and replay.html with a time slider and layer switches."""
    from coop_search.formats.output import claim
    from coop_search.study.replay.animation import GIF_FRAMES, write_gif
    from coop_search.study.replay.page import write_page
    from coop_search.study.replay.show import Show

    show = Show.read(folder)
    with claim(folder, (PAGE, ANIMATION), extend=True) as output:
        with output.writing() as drafts, progress_bar("drawing", GIF_FRAMES) as advance:
            write_page(show, drafts / PAGE)
            write_gif(show, drafts / ANIMATION, advance)
        output.finish()
    print(f"Page: {folder / PAGE}\nAnimation: {folder / ANIMATION}")
