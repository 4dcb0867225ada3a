"""Bytes to text, what kind of text it is, places in it, and measures of it that are fair across scripts."""

import re
from dataclasses import dataclass
from typing import Self

from w3lib import encoding

# w3lib does not read a label with a dot or a colon in it. WHATWG has ten, each of which is another label and a year.
_DATED_LABEL = re.compile(r"(?<=iso_8859-\d):19\d\d|ansi_x3\.4-1968", re.I)
_PREAMBLE = r"\s*+(?>(?:<\?xml[^>]*+>|<!--.*?-->)\s*+){0,9}+"
_DOCUMENT_START = re.compile(_PREAMBLE + r"<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S)
_HEAD_TAG_START = re.compile(_PREAMBLE + r"<(?:meta|title|script|link)[\s>]", re.I | re.S)
_COMPONENT_START = re.compile(_PREAMBLE + r"<[A-Z][a-z]", re.S)
_CLOSING_TAG = re.compile(r"</(?:div|p|h1|body|html|center|span|a)>", re.I)
_VERBATIM = re.compile(r"<(script|style|pre|code|textarea)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
_MARKDOWN_SYNTAX = re.compile(r"^(?:#{1,6} \S|```|={3,}+\r?$)|\]\((?:https?://|\.{0,2}/)", re.M)
_IDEOGRAPHS = re.compile("[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff]")
_UNSPACED_ALPHABETS = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_LINE_END = re.compile(r"\r\n|\r|\n")
_WAIT = (
    r"loading|please wait|one moment|just a moment|fetching|initiali[sz]ing|加载|正在加载|載入|読み込み|로딩|chargement"
    r"|cargando|carregando|caricamento|wird geladen|laden|lädt|загрузка"
)
_PLACEHOLDER = re.compile(rf"\W*+(?:(?:{_WAIT}).{{0,30}})?", re.I)
# "Loading a file takes one call." is content, so a longer message must trail off, or ask for patience or JavaScript.
_WAITING = re.compile(
    rf"(?:{_WAIT})[^.…]{{0,80}}+(?:\.\.\.|…)|^\W*+(?:{_WAIT})(?: ?\w++){{0,2}}\W*+$|please wait"
    r"|(?:enable|requires?|needs?|turn on) javascript|javascript (?:is|must be) (?:required|enabled|disabled)",
    re.I,
)
_JSON_START = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+[{"\]](?![^\n\]]{0,200}\]\())')
_ROBOTS_LINE = re.compile(r"\s*+(?:user-agent|disallow|allow|crawl-delay|sitemap)\s*+:", re.I)
_MARKDOWN = re.compile(r"^ {0,3}(?:#{1,6}[ \t]++\S|={3,}+\s|```|\[[^\[\]\n]++\]: )|\]\(", re.M)
_ASCII_SPACES = "\t\n\v\f\r\x1c\x1d\x1e\x1f"
_SPACES = _ASCII_SPACES + "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_LONG_TEXT = 200
_TITLE_SEPARATOR = re.compile(r" [|·–—-] ")


def decode(body: bytes, content_type: str = "") -> str:
    """As a browser does: by the byte-order mark, the header, a meta tag, or else the bytes themselves."""
    return encoding.html_to_unicode(_undated(content_type), body)[1]


def declared_charset(body: bytes, content_type: str) -> str | None:
    """The charset that a byte-order mark, the header or a meta tag names."""
    in_header = encoding.http_content_type_encoding(_undated(content_type))
    return encoding.read_bom(body)[0] or in_header or encoding.html_body_declared_encoding(body)


def _undated(content_type: str) -> str:
    return _DATED_LABEL.sub(lambda found: "" if found[0].startswith(":") else "ascii", content_type)


def is_html(text: str) -> bool:
    """Judged by the bytes alone, since servers label Markdown as HTML and HTML as text.

    Markdown may open with raw HTML or a component, so only a whole document is HTML whatever else it holds.
    """
    start = text[:8192]
    if not start.lstrip().startswith("<"):
        return False
    if _DOCUMENT_START.match(start):
        return True
    if _COMPONENT_START.match(start):
        return False
    has_tags = _HEAD_TAG_START.match(start) or _CLOSING_TAG.search(start)
    return bool(has_tags) and not _MARKDOWN_SYNTAX.search(_VERBATIM.sub("", text[:65536]))


def is_binary(text: str) -> bool:
    """Whether a decoded body is not text at all."""
    return "\0" in text[:1024]


def is_placeholder(text: str) -> bool:
    """Whether an element's text is nothing, or only asks the reader to wait."""
    return is_only_a_wait(text) or is_waiting(text)


def is_only_a_wait(text: str) -> bool:
    """Whether a text is empty, or no more than a word such as "Loading"."""
    return bool(_PLACEHOLDER.fullmatch(text))


def is_waiting(text: str) -> bool:
    """Whether a short text asks the reader to wait, or to turn JavaScript on."""
    return len(text) < 200 and bool(_WAITING.search(text))


def lines(text: str) -> list[str]:
    """Split on CR and LF only, so that line numbers match an editor's."""
    return _LINE_END.split(text)


def length(text: str) -> int:
    """Characters, with a Chinese or Japanese one counted as three: about what the same words take in English."""
    return len(text) if text.isascii() else len(text) + 2 * len(_IDEOGRAPHS.findall(text))


def words(text: str) -> int:
    """Words. Scripts with no spaces count two ideographs, or five letters, as one."""
    if text.isascii():
        return len(text.split())
    spaced, ideographs = _IDEOGRAPHS.subn(" ", text)
    spaced, letters = _UNSPACED_ALPHABETS.subn(" ", spaced)
    return len(spaced.split()) + ideographs // 2 + letters // 5


def squeezed(text: str) -> str:
    """With one space for each run of white space, and none at either end."""
    if len(text) < _LONG_TEXT:  # the space is the only printable white space, and most lines need no splitting
        return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())
    # Splitting makes a string of each word, which takes several times as long as these searches.
    for space in _ASCII_SPACES if text.isascii() else _SPACES:
        if space in text:
            text = text.replace(space, " ")
    return " ".join(filter(None, map(str.strip, text.split("  "))))


def brief(text: str, most: int = 200) -> str:
    """Crawled text as one short line. JSON can hold half a surrogate pair, which no encoder accepts."""
    return " ".join(text[: most * 4].split())[:most].encode(errors="replace").decode()


def media_type(value: str) -> str:
    """The type that a Content-Type header or a `type` attribute names, without its parameters."""
    return value.partition(";")[0].strip().lower()


def title_parts(title: str) -> list[str]:
    """The parts of a title such as `Start | Acme`."""
    return _TITLE_SEPARATOR.split(title)


def bare_heading(heading: str) -> str:
    """A heading without the mark that themes add as a link to it."""
    return heading.strip("¶# \u200b")


def line_at(text: str, position: int) -> int:
    """The number of the line that holds a position."""
    return 1 + text.count("\n", 0, position) + text.count("\r", 0, position) - text.count("\r\n", 0, position)


@dataclass(frozen=True)
class ParseError:
    """What is wrong with a file, and where."""

    problem: str
    line: int
    quote: str

    @classmethod
    def at(cls, text: str, position: int, problem: str) -> Self:
        """The quote is only the text around the position, since a minified file is one line."""
        before = lines(text[max(position - 60, 0) : position])[-1]
        after = lines(text[position : position + 100])[0]
        return cls(brief(problem), line_at(text, position), brief(before + after))


def file_kind(text: str) -> str:
    """What a body is, whatever its name says: `empty`, `html`, `binary`, `json`, `robots_txt`, `markdown`, `plain`."""
    if is_html(text):
        return "html"
    if is_binary(text):
        return "binary"
    if not text.strip():
        return "empty"
    if _JSON_START.match(text):
        return "json"
    filled = [line for line in lines(text[:8192]) if line.strip() and not line.startswith("#")]
    rules = [line for line in filled if _ROBOTS_LINE.match(line)]
    if "](" not in text and 2 * len(rules) > len(filled):
        return "robots_txt"
    return "markdown" if _MARKDOWN.search(text) else "plain"
