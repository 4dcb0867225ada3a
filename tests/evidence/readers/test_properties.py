"""Seeded properties of the parsers, on generated and on damaged input."""

import json
import random
import re
from xml.sax.saxutils import escape

import pytest

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.html import read_page
from proofboard.evidence.readers.json_text import parse_error_at
from proofboard.evidence.readers.llms_txt import read_outline, read_with_parser
from proofboard.evidence.readers.robots import Robots
from proofboard.evidence.readers.sitemap import read_sitemap
from support.check_cases import NAMED_CASES
from support.recorded import HOME, Reply, verdict
from support.sample_pages import urlset

SPLINTERS = [
    *(bytes([byte]) for byte in b'<>"\\&[]{}:,\0\r\n\xff'),
    b"\\ud800",
    b"null",
    b"[]",
    b"<!--",
    b"</",
    b"1e999",
]


@pytest.fixture(params=range(3))
def rng(request):
    return random.Random(request.param)


def word(rng, letters="ab/", most=5):
    return "".join(rng.choices(letters, k=rng.randint(0, most)))


def damaged(rng, reply):
    if not isinstance(reply, Reply | str | bytes):
        return reply
    reply = reply if isinstance(reply, Reply) else Reply(reply)
    data = bytearray(reply.body.encode() if isinstance(reply.body, str) else reply.body)
    for _ in range(rng.randint(1, 3)):
        strings = list(re.finditer(rb'(?<=: )"[^"]*"', data))
        if strings and rng.random() < 0.7:
            start, end = rng.choice(strings).span()
            data[start:end] = rng.choice([b"null", b"[]", b"{}", b"[{}]", b"1e999", b"true", b'"\\ud800"'])
        else:
            start = rng.randint(0, len(data))
            data[start : start + rng.randint(0, 9)] = rng.choice(SPLINTERS)
    return Reply(bytes(data), reply.status, reply.headers, reply.via, reply.cut)


def test_no_damaged_answer_makes_a_check_raise(rng):
    for name, (check, case) in NAMED_CASES.items():
        found = verdict(check, {key: damaged(rng, reply) for key, reply in case.answers.items()}, **case.brand)
        assert found.outcome != "check_raised", name
        assert json.loads(json.dumps(found.observed, allow_nan=False)) == found.observed, name


def test_robots_rules_agree_with_a_plain_reading_of_the_rfc(rng):
    for _ in range(100):
        rules = [(rng.choice(["Allow", "Disallow"]), f"/{word(rng, 'ab/*', 3)}{word(rng, '$', 1)}") for _ in range(4)]
        path = f"/{word(rng)}"
        hits = [(len(rule), key == "Allow") for key, rule in rules if re.match(rule.replace("*", ".*"), path)]
        robots = Robots("".join(["User-agent: *\n", *(f"{key}: {rule}\n" for key, rule in rules)]).encode())
        assert robots.decide("any", HOME[:-1] + path).allowed == max(hits, default=(0, True))[1], (rules, path)


def test_a_sitemap_cut_anywhere_gives_its_first_entries_and_no_error(rng):
    locations = [HOME + word(rng, "a&<é向") for _ in range(8)]
    data = urlset(*map(escape, locations)).encode()
    assert [entry.loc for entry in read_sitemap(data).entries] == locations
    for size in rng.sample(range(1, len(data)), 60):
        found = read_sitemap(data[:size], cut=True)
        assert [entry.loc for entry in found.entries] == locations[: len(found.entries)]
        assert (found.error, found.whole) == (None, False)


def test_a_json_path_leads_to_the_line_of_its_value(rng):
    for _ in range(50):
        value, path = "needle", ()
        for _ in range(rng.randint(0, 5)):
            others = [word(rng, '"\\[]{},: ') for _ in range(rng.randint(0, 3))]
            step = rng.choice([len(others), "key"])
            value = {**dict.fromkeys(others, others), step: value} if step == "key" else [*others, value, {}]
            path = (step, *path)
        text = json.dumps(value, indent=1).replace("\n", rng.choice(["\n", "\r\n"]))
        assert "needle" in texts.lines(text)[parse_error_at(text, path, "is odd").line - 1]


def test_markup_hides_only_the_text_of_unseen_elements(rng):
    def element(depth, tags=("div", "section", "nav", "main", "span", "template", "noscript", "article")):
        tag, number = rng.choice(tags), rng.random()
        inner = [one for one in tags if not one == tag == "noscript"]  # HTML has no <noscript> in a <noscript>
        parts = [element(depth - 1, inner) for _ in range(rng.randint(1, 3))] if depth else [(f" {number} ", [number])]
        shown = [] if tag == "template" else [number for _, numbers in parts for number in numbers]
        return f"<{tag}>{''.join(source for source, _ in parts)}</{tag}>", shown

    for _ in range(30):
        source, shown = element(4)
        assert list(map(float, read_page(source).text.split())) == shown


def test_the_shortcuts_for_plain_markdown_agree_with_markdown_it(rng):
    starts = ["", "- ", "* ", "  - ", "    - ", "# ", "## ", "> ", ">", "**", "1. "]
    ends = [
        "",
        "a",
        "a `b",
        "[a](/b)",
        "[a *b*](/c): `d`",
        "[a](b c)",
        "[](b)",
        "a #",
        " ",
        "***",
        "a\\",
        "[a](b&amp;c)",
    ]
    for _ in range(300):
        lines = [rng.choice(starts) + rng.choice(ends) for _ in range(rng.randint(1, 4))]
        # An empty tag changes no link, and takes each entry past the shortcut within the parser too.
        tagged = [line + "<i>" if line.startswith("- [") else line for line in lines]
        outline = read_outline("\n".join(lines))
        assert outline == read_with_parser(lines), lines
        assert [(a.text, a.target) for a in outline.links] == [
            (a.text, a.target) for a in read_with_parser(tagged).links
        ]
