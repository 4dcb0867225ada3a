"""How much each sampled page counts: by its content, so that stubs, copies and padding cannot outvote a manual."""

import re
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from math import ceil

from proofboard.checks.inputs.page_content import content_id
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts

STEP = 100
"""Weights move in steps of this many characters, so that a small edit moves no score."""
_ONLY_A_LINK = re.compile(r"[\s*-]*+\[[^\]\n]*+\]\([^\n]*\)\s*+")


def content_weights(forms: Mapping[str, Document], full_weight: int) -> dict[str, Fraction]:
    """The weight of each page that gave content, from 0 to 1. Copies of one page share its weight."""
    ids = {url: content_id(doc) for url, doc in forms.items()}
    copies = Counter(ids.values())
    return {url: _weight(doc, full_weight) / copies[ids[url]] for url, doc in forms.items()}


def _weight(doc: Document, full_weight: int) -> Fraction:
    if doc.fetch.cut:
        return Fraction(1)
    view = doc.view
    size = -doc.page.concealed_content if doc.is_html else 0
    for start, length, passage in zip(view.starts, view.sizes, view.passages(), strict=True):
        if size >= full_weight:
            break
        if not _ONLY_A_LINK.fullmatch(view.text, start, start + length):
            size += texts.length(passage)
    return min(Fraction(STEP * max(ceil(Fraction(size, STEP)), 1), full_weight), Fraction(1))
