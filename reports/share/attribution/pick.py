"""The one product that an answer picks. A wrong winner is worse than none, so any doubt gives none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofboard.reports.share.attribution import phrases
from proofboard.reports.share.attribution.brands import MARK, BrandMatcher
from proofboard.reports.share.attribution.phrases import BRAND, EMPHASIS, FIRST_BRAND, Strength

_FENCE = re.compile(r"^[ \t]*(?:```|~~~)[^\n`]*$|^[ \t]*````[^\n]*$", re.M)
_SOURCES = re.compile(r"[#* ]*(?:sources|references)[:* ]*", re.I)
# Someone else's words: a block quote, or a quotation of three words or more.
_QUOTED = re.compile(r'^ {0,3}>[^\n]*|(?<!\w)["“](?=\w)(?:[^\s"“”]{1,40} ){2,60}[^\s"“”]{1,40}["”]', re.M)
_EMPHASISED = re.compile(r"(`|\*\*)([a-z@][\w@/.+-]{1,60})\1")
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!\d\.)(?<!\bvs\.)(?<!e\.g\.)\s+|(?<=\d\d\.)\s+|[\n。]")
_DECORATION = re.compile(rf"^(?:(?!{BRAND})[^\w{EMPHASIS}])+")
_MAX_SENTENCE = 600


@dataclass(frozen=True)
class Product:
    """A listed brand, by its id, or something that the market does not list, by the name that the answer gives it."""

    name: str
    listed: bool


@dataclass(frozen=True)
class Pick:
    """What an answer says about its choice."""

    product: Product | None = None
    in_last_line: bool = False
    """Whether a last line settles it, even by naming nothing."""
    advised: frozenset[Product] = frozenset()
    """Everything that it advises most firmly. With more than one, there is no `product`."""
    rejected: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Statement:
    name: str
    strength: Strength
    conditional: bool = False


def read_pick(answer: str, matcher: BrandMatcher) -> Pick:
    """Read an answer's last line, and failing that its wording."""
    text, ids = _prepared(answer, matcher)

    def product(name: str) -> Product:
        brand = re.search(BRAND, name)
        return Product(ids[brand[0]], True) if brand else Product(name.replace(EMPHASIS, ""), False)

    named = _last_line(text)
    if named is not None:
        return Pick(product(named) if named else None, in_last_line=True)
    rejected = frozenset(ids[brand] for brand in phrases.REJECTED.findall(text))
    statements = _firmest(text)
    products = {product(one.name).name.lower(): product(one.name) for one in statements}
    is_advice = any(one.strength >= Strength.ADVISED for one in statements)
    winner = next(iter(products.values())) if len(products) == 1 else None
    return Pick(
        None if winner and winner.listed and winner.name in rejected else winner,
        advised=frozenset(products.values() if is_advice else ()),
        rejected=rejected,
    )


def _prepared(answer: str, matcher: BrandMatcher) -> tuple[str, dict[str, str]]:
    """The writer's own prose with one character for each listed brand, and the id that each character stands for."""
    outside_code = "".join(_FENCE.split(re.sub(f"{BRAND}|{EMPHASIS}|\r", "", answer))[::2])
    prose = _without_sources(_QUOTED.sub("", outside_code))
    marked, _ = matcher.mark(_EMPHASISED.sub(rf"{EMPHASIS}\2", prose))
    characters: dict[str, str] = {}
    text = re.sub(MARK, lambda found: characters.setdefault(found[0][1:-1], chr(FIRST_BRAND + len(characters))), marked)
    text = re.sub(rf"{EMPHASIS}(?={BRAND})|\(…\)", "", text)
    return text.strip(), {character: id for id, character in characters.items()}


def _without_sources(text: str) -> str:
    """Some search tools make the model end with a list of links, even after the last line that it was asked for."""
    lines = text.split("\n")
    while lines and (not lines[-1].strip() or "://" in lines[-1]):
        lines.pop()
    return "\n".join(lines[:-1]) if lines and _SOURCES.fullmatch(lines[-1]) else text


def _last_line(text: str) -> str | None:
    """The name in a last line `Recommendation: NAME`. Empty if it has no single one, and None with no such line."""
    line = _DECORATION.sub("", text.rpartition("\n")[2]).strip()
    found = phrases.LAST_LINE.fullmatch(line)
    if not found:
        return None
    value = re.split(r" ?\(| [—–-] |[.;!](?: |$)|, (?:because|since|as|which)\b", found[1])[0].strip()
    if phrases.NO_PICK.match(value) or re.search(r"\b(?:or|depending)\b", value):
        return ""
    if re.fullmatch(rf"{phrases.NAME}(?: [A-Z\d][\w.]*){{0,2}}", value) and len(set(re.findall(BRAND, value))) == 1:
        return value
    is_name = re.fullmatch(rf"{EMPHASIS}?[\w@][\w@/.+#-]*(?: [A-Z\d][\w.+-]*){{0,3}}", value)
    if is_name and not phrases.NOT_A_PRODUCT.match(value.lstrip(EMPHASIS)):
        return value
    names = {one.name for one in _firmest(found[0])}  # the line is a sentence
    return names.pop() if len(names) == 1 else ""


def _firmest(text: str) -> list[_Statement]:
    """The statements of the greatest strength. Advice under a condition counts only if nothing else is on offer."""
    joined = phrases.HEADING.sub(r"\1: ", text)
    sentences = filter(None, (_DECORATION.sub("", part).strip() for part in _SENTENCE_END.split(joined)))
    found = [one for place, sentence in enumerate(sentences) for one in _statements(sentence[:_MAX_SENTENCE], place)]
    if opening := phrases.OPENING.match(joined):
        found.append(_Statement(opening[1], Strength.ADVISED))
    brands = set(re.findall(BRAND, text))
    firm = [one for one in found if not one.conditional]
    if not firm:
        names = {one.name for one in found}
        return found if brands <= names and len(names) == 1 and found[0].strength >= Strength.ADVISED else []
    strength = max(one.strength for one in firm)
    if strength is Strength.PRAISED and len(brands) > 1:
        return []
    firmest = [one for one in firm if one.strength is strength]
    if strength is Strength.USED and any(re.search(BRAND, one.name) for one in firmest):
        return [one for one in firmest if re.search(BRAND, one.name)]  # a project uses other tools too
    return firmest


def _statements(sentence: str, place: int) -> Iterator[_Statement]:
    if sentence.endswith("?"):
        return
    conditional = bool(phrases.CONDITION.search(sentence))
    if other := phrases.OTHER_CASE.match(sentence):
        yield _Statement(other["name"], Strength.ADVISED, conditional)
    concludes = bool(phrases.CONCLUSION.match(sentence))
    for strength, pattern in phrases.STATEMENTS:
        for found in pattern.finditer(sentence):
            name = _asserted_name(found, strength, is_prominent=concludes or place == 0)
            if not name:
                continue
            firmness = Strength.CONCLUDED if concludes and strength is Strength.ADVISED else strength
            statement = _Statement(name, firmness, conditional)
            yield statement
            if phrases.ALSO_BEFORE.search(sentence[: found.start("name")]):
                yield replace(statement, name="another")
            if also := phrases.ALSO_AFTER.match(sentence, found.end("name")):
                second = also["name"] or also["other"]
                if strength is not Strength.USED or re.search(BRAND, second):
                    yield replace(statement, name=second)


def _asserted_name(found: re.Match[str], strength: Strength, *, is_prominent: bool) -> str | None:
    """The name in a matched phrase, unless the words around it take the phrase back."""
    name = found["name"]
    before = found.string[: found.start()]
    clause = re.split(r"[,:—–]|\b(?:but|so)\b", before)[-1] if found[0][:1] not in " ,:" else ""
    if re.match(r"(?:so|but|then|just) ", found[0], re.I) and not re.search(r"(?:n't|not) $", before):
        clause = ""
    if phrases.NEGATION.search(clause) or phrases.NOT_THE_WRITERS.search(before):
        return None
    if phrases.NOT_THE_PRODUCT.match(found.string, found.end("name")) and found.end("name") == found.end():
        return None
    if brand := re.search(BRAND, name):
        return brand[0]
    if phrases.WITH_A_BRAND.match(found.string, found.end("name")):  # "Postgres with Acme" may pick either
        return None
    # "Use Grafana" or "I installed Flask", deep in an answer, is more often a side remark than its pick.
    is_aside = (strength is Strength.USED or found.groupdict().get("imperative")) and not is_prominent
    is_acronym = name.isupper() and strength < Strength.CONCLUDED
    return None if is_aside or is_acronym or phrases.NOT_A_PRODUCT.match(name.lstrip(EMPHASIS)) else name
