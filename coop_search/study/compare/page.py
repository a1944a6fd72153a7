"""The parts of a web page. They are built as a tree, so no text can become markup."""

from base64 import b64encode
from itertools import groupby
from xml.etree.ElementTree import Element, tostring

from coop_search.study.compare.results import title_of
from coop_search.study.compare.tables import Cell, TextTable

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
STYLE = """
body { font: 16px/1.55 system-ui, "Helvetica Neue", Arial, sans-serif; color: #1d2430; background: #fff;
  max-width: 60rem; margin: 3rem auto; padding: 0 1.25rem; }
h1, h2 { font-family: Charter, Georgia, serif; line-height: 1.2; }
h1 { font-size: 2.3rem; margin: 0; }
h2 { font-size: 1.5rem; margin: 3rem 0 0.6rem; padding-top: 1rem; border-top: 1px solid #dfe3e8; }
h3 { font-size: 1.02rem; margin: 2rem 0 0.3rem; }
h1, h2, h3, p, li { overflow-wrap: anywhere; }
h2, h3 { break-after: avoid; }
.lead { color: #566070; font-size: 1.1rem; margin: 0.4rem 0 1.5rem; }
.note, figcaption { color: #566070; font-size: 0.88rem; }
.caveat { background: #fff4e5; border-left: 4px solid #d55e00; padding: 0.7rem 1rem; }
.findings { background: #f3f7fa; border-left: 4px solid #0072b2; padding: 0.9rem 1rem 0.9rem 2.2rem; }
.sheet { overflow-x: auto; margin: 0.8rem 0; }
table { border-collapse: collapse; width: 100%; font-size: 0.9rem; font-variant-numeric: tabular-nums;
  border-block: 2px solid #1d2430; }
th { border-bottom: 1px solid #1d2430; vertical-align: bottom; }
th, td { padding: 0.35rem 0.6rem; text-align: right; }
td { border-bottom: 1px solid #eceff2; vertical-align: baseline; white-space: nowrap; }
.label { text-align: left; white-space: normal; overflow-wrap: break-word; max-width: 24rem; }
.point { background: #f3f7fa; border-bottom: none; }
small { display: block; color: #566070; font-size: 0.76rem; line-height: 1.3; }
.better { color: #00704f; font-weight: 600; }
.worse { color: #b04300; font-weight: 600; }
.whole { white-space: nowrap; }
.unclear { color: #6b7480; }
figure { margin: 2rem 0; }
figure, tr { break-inside: avoid; }
img { display: block; max-width: 100%; margin: 0 auto 0.4rem; }
summary { cursor: pointer; color: #0060a0; margin: 1rem 0; }
@media print { body { margin: 0; max-width: none; font-size: 10pt; } table { font-size: 8pt; } }
"""


def tag(name: str, *content: Element | str, kind: str = "", **attributes: str) -> Element:
    element = Element(name, attributes | ({"class": kind} if kind else {}))
    for part in content:
        if not isinstance(part, str):
            element.append(part)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + part
        else:
            element.text = (element.text or "") + part
    return element


def table(sheet: TextTable) -> Element:
    """Swept values head their group of rows, which keeps the table as narrow as without a sweep."""
    keys, titles = sheet.header[: sheet.swept], sheet.header[sheet.swept :]
    kinds = ["label" if column < sheet.labels - sheet.swept else "" for column in range(len(titles))]
    head = tag("tr", *(tag("th", title, kind=kind) for title, kind in zip(titles, kinds, strict=True)))
    body = tag("tbody")
    for values, rows in groupby(sheet.rows, lambda row: [cell.text for cell in row[: sheet.swept]]):
        if keys:
            point = title_of(dict(zip(keys, values, strict=True)))
            body.append(tag("tr", tag("th", point, kind="label point", colspan=str(len(titles)))))
        for row in rows:
            body.append(tag("tr", *map(_cell, row[sheet.swept :], titles, kinds)))
    return tag("div", tag("table", tag("thead", head), body), kind="sheet")


def _cell(cell: Cell, title: str, kind: str) -> Element:
    notes = [tag("small", text) for text in (cell.interval, cell.spread) if text]
    return tag("td", cell.text, *notes, kind=f"{kind} {cell.text}" if title == "Verdict" else kind)


def picture(svg: str, title: str, caption: str) -> Element:
    image = tag("img", src=f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}", alt=title)
    return tag("figure", image, tag("figcaption", tag("b", f"{title}. "), caption))


def folded(title: str, *content: Element) -> Element:
    return tag("details", tag("summary", title), *content)


def document(title: str, *content: Element) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": POLICY}),
        tag("title", title),
        tag("style", STYLE),
    )
    page = tag("html", head, tag("body", *content), lang="en")
    return f"<!DOCTYPE html>\n{tostring(page, 'unicode', method='html')}\n"
