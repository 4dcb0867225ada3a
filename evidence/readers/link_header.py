"""The Link header of RFC 8288."""

import re

from proofboard.evidence.readers.page import Attributes

_LINK = re.compile(r'<([^<>]*+)>((?:[^,"<]++|"[^"]*+"?)*+)')
_PARAMETER = re.compile(r';\s*+([\w*-]++)\s*+=\s*+(?:"([^"]*+)"?|([^;\s]*+))')


def read_link_header(value: str) -> list[Attributes]:
    """Each link with the attributes that a `<link>` tag would have."""
    return [
        {**{key.lower(): quoted or bare for key, quoted, bare in reversed(_PARAMETER.findall(rest))}, "href": href}
        for href, rest in _LINK.findall(value)
    ]
