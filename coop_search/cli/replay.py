"""coop-search replay"""

from pathlib import Path
from typing import Annotated

import typer

from coop_search.cli.console import progress_bar

PAGE, ANIMATION = "replay.html", "replay.gif"


def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The output folder of one run.")],
) -> None:
    """Animate a finished run. This writes replay.gif and an interactive replay.html."""
    from coop_search.formats.frames_file import read_frames
    from coop_search.formats.output import claim
    from coop_search.study.drawing.animation import GIF_FRAMES, write_gif
    from coop_search.study.drawing.page import write_page

    frames = read_frames(folder)
    with claim(folder, (PAGE, ANIMATION), extend=True) as output:
        with output.writing() as drafts, progress_bar("drawing", GIF_FRAMES) as advance:
            write_page(frames, drafts / PAGE)
            write_gif(frames, drafts / ANIMATION, advance)
        output.finish()
    print(f"Page: {folder / PAGE}\nAnimation: {folder / ANIMATION}")
