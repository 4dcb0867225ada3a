"""An estimate of how many tokens a text costs a model, made without a tokenizer."""

import re

_SIGN = r"[!-/:-@\[-`{-~]"
# About what one token of ASCII holds: a word after a space, a part of a name, three digits, an indent, or a few signs.
_PIECE = re.compile(
    r" [A-Za-z][a-z]{1,12}(?![a-z])| [A-Z]{2,8}|[A-Z]{1,4}[a-z]{0,3}|[a-z]{1,4}|[0-9]{1,3}|\s{2,}"
    rf"|{_SIGN}{{2,3}}|{_SIGN}(?![A-Za-z])",
    re.A,
)
_WIDE = re.compile("[\u2e80-\U0010ffff]")
_OTHER = re.compile("[\x80-\u2e7f]")
# Tokens for each hundred, fitted to o200k_base on real documentation.
_PER_PIECES = 99
_PER_WIDE = 74
_PER_OTHER = 33
_SLICES = 16
_SLICE = 500


def estimate_tokens(text: str) -> int:
    """A long text is judged by even slices of it."""
    step = len(text) // _SLICES
    part = "".join(text[n * step : n * step + _SLICE] for n in range(_SLICES)) if step > _SLICE else text
    hundredths = _PER_PIECES * len(_PIECE.findall(part))
    if not part.isascii():
        hundredths += _PER_WIDE * len(_WIDE.findall(part)) + _PER_OTHER * len(_OTHER.findall(part))
    return hundredths * len(text) // (100 * len(part) or 1)
