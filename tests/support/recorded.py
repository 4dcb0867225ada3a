"""Evidence for a check, made from a table of answers with no network."""

from dataclasses import dataclass, field

from proofboard.checks.core.rubric import About, Rubric, RubricEntry
from proofboard.checks.core.runner import judge, wanted
from proofboard.checks.inputs.docs_sample import fixed_draw
from proofboard.checks.library import CHECKS
from proofboard.checks.rubrics.registry import crawlers
from proofboard.checks.scoring.redraw import even_rubric
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.robots_status import RobotsStatus, robots_status
from proofboard.evidence.readers.robots import OUR_TOKEN
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.brand import Brand, Package
from proofboard.evidence.records.fetch import Body, ErrorCause, Fetch, FetchError, Hop, robots_request
from proofboard.evidence.records.formats import sha256

HOME = "https://acme.example/"
DOCS = "https://docs.acme.example/"
TIME = "2026-12-25T06:00:00Z"


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict | list = field(default_factory=dict)
    via: tuple = ()
    """The URLs that the request is redirected through; the last is where it ends."""
    cut: bool = False


def record(answers, rubrics, *, home=HOME, docs=None, packages=(), repo=None, scope=None, time=TIME):
    """A brand's evidence, with all that the rubrics ask for.

    Keys are URLs, paths on the home origin, `"<variant> <URL>"`, or `"*"` for all the rest, which is otherwise a 404.
    Values are bodies, Replies or ErrorCauses.
    """
    table = {urls.origin(home) + key if key.startswith("/") else key: value for key, value in answers.items()}
    bodies = {}
    brand = Brand("acme", "Acme", home, docs, tuple(Package(*p.split(":", 1)) for p in packages), repo, scope)
    even = even_rubric(rubrics)
    site = BrandEvidence(brand, lambda fetch: bodies[fetch.request], draw=even and fixed_draw(even))

    def add(request):
        if cause := _kept_out(site, request):
            site.add(Fetch(request, time, request.url, error=FetchError(cause)))
            return
        optional = request.variant == "rendered" or request.role == "pagespeed"
        default = (
            ErrorCause.SERVICE_OFF if optional else table.get(request.url, table.get("*", Reply("Not found", 404)))
        )
        reply = table.get(request.key, default)
        if isinstance(reply, ErrorCause):
            site.add(Fetch(request, time, request.url, error=FetchError(reply, "It is off.")))
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        data = bodies[request] = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = list(reply.headers.items() if isinstance(reply.headers, dict) else reply.headers)
        if not any(name.lower() == "content-type" for name, _ in headers):
            headers.append(("Content-Type", f"text/{'html' if data.lstrip()[:1] == b'<' else 'plain'}; charset=utf-8"))
        trail = (request.url, *reply.via)
        hops = tuple(Hop(trail[i], 301, trail[i + 1]) for i in range(len(reply.via)))
        body = Body(request.file_name, len(data), sha256(data))
        site.add(Fetch(request, time, trail[-1], (), hops, reply.status, tuple(headers), body, reply.cut))

    for request in wanted(site, rubrics):
        assert urls.is_private(home) or not urls.is_private(request.url), request
        if _under_robots(request) and robots_request(request.url) not in site.documents:
            add(robots_request(request.url))
        add(request)
    return site


def requests_sent(site):
    """How many requests a crawler would have sent for this evidence, redirects included."""
    return sum(1 + len(doc.fetch.hops) for doc in site.documents.values() if doc.fetch.status)


def _under_robots(request):
    return request != robots_request(request.url) and urls.origin(request.url) not in services.APIS


def _kept_out(site, request):
    """Why a crawler that obeys robots.txt would not send a request."""
    if not _under_robots(request):
        return None
    robots = site.documents[robots_request(request.url)]
    status = robots_status(robots.fetch)
    if status in (RobotsStatus.UNREADABLE, RobotsStatus.NOT_TRIED):
        return ErrorCause.ROBOTS_UNREADABLE
    if status is RobotsStatus.READ and not all(
        reading.allowed for reading in robots.robots.readings(OUR_TOKEN, request.url)
    ):
        return ErrorCause.ROBOTS_DISALLOWED
    return None


def verdict(check, answers, *, pages=("home",), agents=("OAI-SearchBot", "Claude-SearchBot"), **brand):
    """One check's verdict, with warns kept as warns."""
    needs = CHECKS[check].needs
    entry = RubricEntry(check, "all", 1, "half", tuple(pages) if needs & {"page", "pages"} else (), tuple(agents))
    rubric = Rubric("one", 1, About("", "", None, None, (), ()), (entry,), (), False, 70, {}, (), crawlers())
    return judge(record(answers, [rubric], **brand), rubric)[check]
