"""The JSON-LD blocks of a page, and the typed nodes in them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.json_text import read_json
from proofboard.evidence.readers.text import ParseError
from proofboard.evidence.records.formats import Json

# Templates written for XHTML wrap the JSON in these, and search engines read through them.
_OPENING = re.compile(r"\s*+(?:(?://|/\*)\s*+)?(?:<!\[CDATA\[|<!--)(?:\s*+\*/)?")
_CLOSING = re.compile(r"(?:(?://|/\*) ?)?(?:\]\]>|-->)(?: ?\*/)?$")
# schema.org's subtypes of Organization, LocalBusiness and Person: by their ending where they share one.
_ENTITY = re.compile(
    r"\w*(?:Organization|Business|Store|Shop|Agency|Agent|Restaurant|School|Clinic|Salon|Contractor|Dealer|Team"
    r"|Establishment|Office|Club|Union|Company|Corporation)"
    r"|WebSite|Person|Patient|Airline|Consortium|Cooperative|LibrarySystem|NGO|PoliticalParty|Project|ResearchProject"
    r"|PerformingGroup|DanceGroup|MusicGroup|TheaterGroup|CollegeOrUniversity|Preschool|OnlineMarketplace"
    r"|(?:Accounting|Emergency|Financial|Legal|Professional)Service|Attorney|Notary|Dentist|Hospital|Pharmacy|Physician"
    r"|Optician|VeterinaryCare|DiagnosticLab|Bakery|BarOrPub|Brewery|Distillery|Winery|Hotel|Motel|Hostel|Resort"
    r"|SkiResort|BedAndBreakfast|Campground|VacationRental|Electrician|HousePainter|Locksmith|Plumber|DaySpa|Florist"
    r"|TattooParlor|Auto(?:Rental|Repair|Wash)|MotorcycleRepair|(?:Gas|Fire|Police|Radio|Television)Station|ChildCare"
    r"|AnimalShelter|DryCleaningOrLaundry|InternetCafe|Library|SelfStorage|(?:Recycling|Shopping)Center|ArtGallery"
    r"|TouristInformationCenter|AmusementPark|Casino|MovieTheater|SportsActivityLocation|BowlingAlley|ExerciseGym"
    r"|GolfCourse|StadiumOrArena|TennisComplex|PublicSwimmingPool"
)


@dataclass(frozen=True)
class Block:
    """One `<script type="application/ld+json">`, and what it parses to."""

    source: str
    value: object
    """A ParseError when the block does not parse."""


def read_block(source: str) -> Block:
    """Parse a block, without the CDATA or comment marks that may wrap it."""
    text = source.rstrip()
    if opening := _OPENING.match(text):
        blanked = "\n" * (texts.line_at(text, opening.end()) - 1)
        rest = text[opening.end() :]
        text = blanked + rest[:-12] + _CLOSING.sub("", rest[-12:])
    return Block(source, read_json(text))


def placed(error: ParseError, block_source: str, page_source: str) -> ParseError:
    """The error of a block, with its line counted from the top of the page."""
    page, own = ("\n".join(texts.lines(text)) for text in (page_source, block_source))
    return replace(error, line=texts.line_at(page, max(page.find(f">{own}"), 0)) + error.line - 1)


def nodes(value: object) -> Iterator[Json]:
    """Every typed node, at any depth and so also under `@graph`."""
    if isinstance(value, dict):
        if types(value):
            yield value
        value = [member for key, member in value.items() if key != "@context"]
    if isinstance(value, list):
        for member in value:
            if isinstance(member, dict | list):
                yield from nodes(member)


def types(node: Json) -> list[str]:
    """A node's types, without a prefix such as `schema:` or `https://schema.org/`."""
    named = node.get("@type")
    names = [name for name in (named if isinstance(named, list) else [named]) if isinstance(name, str)]
    short_names = [texts.brief(name.rpartition("/")[2].rpartition(":")[2], 60) for name in names]
    return [name for name in short_names if name]


def strings(of: Iterable[Json], *keys: str) -> list[str]:
    """The text that nodes hold under these keys."""
    return [node[key] for node in of for key in keys if isinstance(node.get(key), str)]


def is_entity(name: str) -> bool:
    """Whether a type names an organization, a site or a person."""
    return bool(_ENTITY.fullmatch(name))
