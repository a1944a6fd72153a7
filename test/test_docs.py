"""The manual's links, and the pages that code and comments name."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
CODE_FOLDERS = ("benchmarks", "coop_search", "examples", "launch", "test")


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens = tokens_of(page)
    titles = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links_of(page):
    inline = [child for token in tokens_of(page) for child in token.children or []]
    links = [token.attrs.get("href") or token.attrs.get("src") for token in inline]
    return [link for link in links if link and "://" not in link]


def test_every_relative_link_and_anchor_resolves():
    anchors = {page.resolve(): anchors_of(page) for page in PAGES}
    links = [(page, *link.partition("#")) for page in PAGES for link in links_of(page)]
    broken = []
    for page, path, mark, anchor in links:
        target = (page.parent / path if path else page).resolve()
        if not target.exists() or (anchor and anchor not in anchors.get(target, ())):
            broken.append(f"{page.relative_to(ROOT)}: {path}{mark}{anchor}")
    assert links
    assert not broken, "\n".join(broken)


def test_every_page_that_is_named_in_plain_text_exists():
    code = [
        path
        for folder in CODE_FOLDERS
        for ending in ("py", "yaml")
        for path in ROOT.glob(f"{folder}/**/*.{ending}")
    ]
    named = {
        name
        for path in (*PAGES, *code)
        for name in re.findall(r"\bdocs/[\w/-]+\.\w+", path.read_text(encoding="utf-8"))
    }
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
