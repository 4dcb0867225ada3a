"""Social preview images: what a chat or a feed shows for a link to a leaderboard or an edition."""

import io
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice

from PIL import Image, ImageDraw, ImageFont

from proofboard.checks.scoring.brand_score import could_lead
from proofboard.checks.scoring.intervals import Interval
from proofboard.evidence.records.crawl import Market
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.wording import count, number
from proofboard.site_builder.model.claims import are_level
from proofboard.site_builder.model.context import Asset
from proofboard.site_builder.model.interval_scale import interval
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import printable, rank
from proofboard.site_builder.rendering.renderer import Renderer

PREVIEW = "preview.png"
_SIZE = 1200, 630
_MARGIN = 64
_BAR_START = 680
_BAR_WIDTH = 340
_ROW_HEIGHT = 62
_MOST_ROWS = 5
# The palette fades from the background to each colour in steps, so text is smoothed and the file stays small.
_BACKGROUND = (23, 41, 58)
_COLOURS = ((255, 255, 255), (47, 196, 176))
_STEPS = 16
_WHITE, _QUIET, _FAINT, _TEAL = 15, 11, 2, 31  # places in that palette
_FONTS = ("DejaVuSans.ttf", "Arial.ttf", "arial.ttf", "LiberationSans-Regular.ttf")

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@dataclass(frozen=True)
class PreviewRow:
    """One bar of an image."""

    label: str
    score: float
    ceiling: float = 0
    fallback: str = ""
    """The label to use if the font lacks the letters of the first."""
    interval: Interval | None = None


def leaderboard_previews(renderer: Renderer) -> Iterator[Asset]:
    """Each leaderboard's image. Call it before the pages are made, which look in `renderer.previews`."""
    for market in renderer.latest.record.markets:
        for rubric in market.rubrics:
            path = renderer.previews[market.id, rubric] = paths.under_rubric(paths.market(market.id), rubric) + PREVIEW
            yield leaderboard_preview(renderer, path, renderer.latest, market, rubric)


def leaderboard_preview(renderer: Renderer, path: str, crawl: Snapshot, market: Market, rubric: str) -> Asset:
    """The image of one leaderboard's top brands."""
    table = crawl.table(market.id, rubric)
    basis = f"{count(len(table), 'brand')} · {rubric} v{crawl.version(market.id, rubric)} · {crawl.time[:10]}"
    lead = "How well AI agents can find, fetch and read each brand"
    rows = top_rows(crawl, market, rubric)
    footer = f"{basis} · {renderer.context.publication.title}"
    return preview(path, (market.name, market.id), lead, rows, footer, lead_claim(crawl, market, rubric))


def lead_claim(crawl: Snapshot, market: Market, rubric: str) -> str:
    """Says whether an image's first row is the leader, and what the lines on its bars are."""
    table = crawl.table(market.id, rubric).values()
    group = could_lead(table)
    brands = count(len(group), "brand")
    sentences = []
    if group[1:]:
        sentences.append(
            f"{brands} share the lead." if are_level(group) else f"No sure leader: {brands} could be first."
        )
    if any(low < high for low, high in filter(None, map(interval, islice(table, _MOST_ROWS)))):
        sentences.append("White lines are 95% intervals.")
    return " ".join(sentences)


def top_rows(crawl: Snapshot, market: Market, rubric: str) -> Iterator[PreviewRow]:
    """The ranked brands, with the marks that go wherever a rank does."""
    for row in crawl.table(market.id, rubric).values():
        if row.rank:
            marks = ["publisher's own" if market.own == row.id else None, market.about(row.id).status]
            tail = "".join(f" ({mark.replace('-', ' ')})" for mark in marks if mark)
            name = row.name if not tail or len(row.name) < 13 else f"{row.name[:12]}…"
            ceiling = next(iter(row.ceilings.values()), None) or 0
            label, fallback = (f"{rank(row)} · {text}{tail}" for text in (name, row.id))
            yield PreviewRow(label, row.score or 0, ceiling, fallback, interval(row))


def preview(
    path: str, title: tuple[str, str], lead: str, rows: Iterable[PreviewRow], footer: str, claim: str = ""
) -> Asset:
    """A 1200 by 630 PNG. `title` is the text, and one to use if the font lacks its letters."""
    image = Image.new("P", _SIZE, 0)
    image.putpalette(_palette())
    draw = ImageDraw.Draw(image)
    width = _SIZE[0] - 2 * _MARGIN
    draw.rectangle((0, 0, _SIZE[0], 11), _TEAL)
    size = next((size for size in (56, 46) if _font(size).getlength(title[0]) <= width), 38)
    _write(image, (_MARGIN, 112 - size), _fitted(*title, size, width), size, _WHITE)
    _write(image, (_MARGIN, 134), _fitted(lead, "", 28, width), 28, _QUIET)
    _write(image, (_MARGIN, 176), _fitted(claim, "", 24, width), 24, _WHITE)
    for place, row in enumerate(islice(rows, _MOST_ROWS)):
        top = 232 + place * _ROW_HEIGHT
        name = _fitted(row.label, row.fallback, 30, _BAR_START - _MARGIN - 16)
        _write(image, (_MARGIN, top), name, 30, _WHITE)
        for percent, colour in ((100, _FAINT), (row.ceiling, _TEAL - 10), (row.score, _TEAL)):
            if 0 < percent <= 100:
                draw.rectangle((_BAR_START, top + 6, _BAR_START + _BAR_WIDTH * percent / 100, top + 30), colour)
        if row.interval and row.interval[0] < row.interval[1]:
            low, high = (_BAR_START + _BAR_WIDTH * end / 100 for end in row.interval)
            draw.rectangle((low, top + 16, high, top + 20), _WHITE)
        _write(image, (_BAR_START + _BAR_WIDTH + 24, top), number(row.score), 30, _WHITE)
    _write(image, (_MARGIN, 556), _fitted(footer, "", 24, width), 24, _QUIET)
    out = io.BytesIO()
    image.save(out, "PNG")
    return Asset(path, out.getvalue())


def _palette() -> list[int]:
    return [
        back + (front - back) * step // (_STEPS - 1)
        for colour in _COLOURS
        for step in range(_STEPS)
        for back, front in zip(_BACKGROUND, colour, strict=True)
    ]


def _write(image: Image.Image, corner: tuple[int, int], text: str, size: int, shade: int) -> None:
    """Pillow does not smooth text on an image with a palette, so it is drawn in grey and mapped to the white ramp."""
    grey = Image.new("L", (int(_font(size).getlength(text)) + 2, size * 4 // 3))
    ImageDraw.Draw(grey).text((0, 0), text, 255, _font(size))
    image.paste(Image.frombytes("P", grey.size, grey.point(lambda level: level * shade // 255).tobytes()), corner)


def _fitted(text: str, fallback: str, size: int, width: int) -> str:
    """Letters that the font lacks lose their accents. A text that is too long is cut."""
    letters = [letter if _has(letter) else _unaccented(letter) for letter in " ".join(printable(text).split())[:120]]
    shown = "".join(letters) if all(letters) or not fallback else fallback
    if _font(size).getlength(shown) <= width:
        return shown
    while _font(size).getlength(f"{shown}…") > width:
        shown = shown[:-1]
    return f"{shown.rstrip()}…"


def _unaccented(letter: str) -> str:
    return "".join(filter(_has, unicodedata.normalize("NFKD", letter)))


@cache
def _has(letter: str) -> bool:
    return letter.isascii() or bytes(_font(24).getmask(letter)) != bytes(_font(24).getmask("\uffff"))


@cache
def _font(size: int) -> Font:
    """Pillow's own font has no accents, so a common one of the system comes first."""
    for name in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
