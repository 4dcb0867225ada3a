"""Evidence for a check, made from a table of answers with no network."""

from dataclasses import dataclass, field

from proofboard.checks.library import CHECKS
from proofboard.checks.rubric import About, Entry, Rubric
from proofboard.checks.rubric_files import crawlers
from proofboard.checks.runner import judge, wanted
from proofboard.evidence.brand import Brand, Package
from proofboard.evidence.dossier import Dossier
from proofboard.evidence.fetch import Body, Cause, Failure, Fetch, Hop, robots_request
from proofboard.evidence.formats import sha256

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


def record(answers, rubrics, *, home=HOME, docs=None, packages=(), repo=None, time=TIME):
    """A dossier with all that the rubrics ask for.

    Keys are URLs, paths on the home origin, `"<variant> <URL>"`, or `"*"` for all the rest, which is otherwise a 404.
    Values are bodies, Replies or Causes.
    """
    table = {home.rstrip("/") + key if key.startswith("/") else key: value for key, value in answers.items()}
    bodies = {}
    brand = Brand("acme", "Acme", home, docs, tuple(Package(*p.split(":", 1)) for p in packages), repo)
    site = Dossier(brand, lambda fetch: bodies[fetch.request])

    def add(request):
        optional = request.variant == "rendered" or request.role == "pagespeed"
        default = Cause.SERVICE_OFF if optional else table.get(request.url, table.get("*", Reply("Not found", 404)))
        reply = table.get(request.key, default)
        if isinstance(reply, Cause):
            site.add(Fetch(request, time, request.url, error=Failure(reply)))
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
        add(request)
        if robots_request(request.url) not in site.documents:
            add(robots_request(request.url))
    return site


def verdict(check, answers, *, pages=("home",), agents=("OAI-SearchBot", "Claude-SearchBot"), **brand):
    """One check's verdict, with warns kept as warns."""
    needs = CHECKS[check].needs
    entry = Entry(check, "all", 1, "half", tuple(pages) if needs & {"page", "pages"} else (), tuple(agents))
    rubric = Rubric("one", 1, About("", "", None, None, (), ()), (entry,), (), False, 70, {}, (), crawlers())
    return judge(record(answers, [rubric], **brand), rubric)[check]
