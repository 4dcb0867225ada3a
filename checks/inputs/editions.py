"""The names that sites give to a language or a version of their docs."""

import re

_LANGUAGES = (
    "ar bg bn ca cn cs da de el en es et fa fi fr he hi hr hu id it ja jp ko kr lt lv nb nl no pl pt ro ru sk sl sr sv "
    "th tr uk vi zh"
)
LANGUAGE = re.compile(rf"(?:{_LANGUAGES.replace(' ', '|')})(?:[-_][a-z]{{2,4}})?", re.I)
_RELEASE = r"\d{1,4}(?:\.[\dx]{1,4}){1,3}(?:[-.]?[a-z]{1,9}[-.]?\d{0,3})?"
_VERSION = re.compile(rf"v?{_RELEASE}|latest|stable|nightly|master|trunk|unstable", re.I)
# Each of these is also the name of a page or a chapter: `next`, `2`, an API's `v1`, `id`, `oauth-2.0`, `no-code`.
_DOUBTFUL = re.compile(
    rf"main|next|current|dev|devel|canary|beta|head|old|legacy|archive|v?\d{{1,4}}|id|[a-z]{{2}}[-_](?!han[st])[a-z]{{3,4}}"
    rf"|[a-z][\w-]{{0,40}}[-_]v?{_RELEASE}",
    re.I,
)
_FILE_LANGUAGE = re.compile(rf"\.({LANGUAGE.pattern})\.html?$", re.I)
_NUMBER = re.compile(r"\d{1,9}")


def may_be_edition(name: str) -> bool:
    """Whether a folder's name could be that of a language or a version."""
    is_other_word = "-" in name and not LANGUAGE.fullmatch(name) and not _NUMBER.search(name)
    return is_edition(name) or (bool(_DOUBTFUL.fullmatch(name)) and not is_other_word)


def is_edition(name: str) -> bool:
    """Whether a folder's name can hardly be anything else."""
    return bool(_VERSION.fullmatch(name) or (LANGUAGE.fullmatch(name) and not _DOUBTFUL.fullmatch(name)))


def file_language(path: str) -> str:
    """The language in a file's name, as in `index.zh-cn.html`, or an empty string."""
    found = _FILE_LANGUAGE.search(path)
    return found[1].lower() if found else ""


def preference(name: str) -> tuple[bool, list[int]]:
    """Sorts editions so that the one a newcomer would read comes last."""
    is_usual = name.lower() in ("stable", "latest", "current") or name.lower()[:3] in ("en", "en-", "en_")
    return is_usual, [int(number) for number in _NUMBER.findall(name)]
