"""An invented docs site of any size, as a table of answers, and its score under the default rubric."""

from dataclasses import dataclass, replace
from functools import cache

from proofboard.checks.rubrics.registry import RubricRegistry
from proofboard.checks.scoring.assessment import Assessment
from proofboard.checks.scoring.pages import page_results
from support import web
from support.recorded import DOCS, HOME, Reply, record
from support.sample_pages import as_markdown, page, sound_page, urlset

LOGIN = Reply(
    page('<h1>Sign in</h1><form><input name="email"><input type="password"></form>'), via=(f"{DOCS}login?next=docs",)
)


@cache
def standard():
    return RubricRegistry().get("standard")


def prose(topic, sentences=8):
    return "".join(
        f"<p>Step {n} of {topic} stores a vector, and finds it again when asked.</p>" for n in range(sentences)
    )


def menu(links):
    return (
        "<nav><ul>" + "".join(f'<li><a href="{url}">{url.rpartition("/")[2]}</a></li>' for url in links) + "</ul></nav>"
    )


def docs_page(topic, before="", head="", sentences=8):
    return page(
        f"{before}<main><h1>{topic}</h1>{prose(topic, sentences)}</main>", f"<title>Acme docs: {topic}</title>{head}"
    )


def page_urls(count=12, root=DOCS):
    return [f"{root}quickstart", *(f"{root}guide-{n}" for n in range(count - 1))]


def docs_site(count=12, *, root=DOCS, furnished=True, before="", head=""):
    """Sound static docs. Furnished ones have a sitemap, llms.txt and a Markdown copy of each page."""
    links = page_urls(count, root)
    answers = {
        HOME: sound_page(HOME, f'<a href="{root}">Docs</a>'),
        root: docs_page("Welcome", before + menu(links), head),
    }
    answers |= {url: docs_page(url.rpartition("/")[2], before + menu(links[:12]), head) for url in links}
    if furnished:
        index = "# Acme\n\n## Docs\n\n" + "".join(f"- [Page]({url}.md)\n" for url in links)
        answers |= {f"{HOME}sitemap.xml": urlset(HOME, root, *links), f"{root}llms.txt": index}
        answers |= {f"{url}.md": as_markdown(f"# {url}\n\n{prose(url)}") for url in (f"{root}index", *links)}
    return answers


def serve(server, answers):
    """Put a table of answers on a test server, and give the pages of the docs beside the first."""
    for url, answer in answers.items():
        server.pages[url] = answer if isinstance(answer, str) else web.Reply(answer.body, answer.status, answer.headers)
    return [url for url in page_urls(len(answers)) if url in answers]


def large_site(count, root=DOCS):
    """Sound docs of full pages, which only their sitemap names."""
    links = page_urls(count, root)
    answers = {HOME: sound_page(HOME, f'<a href="{root}">Docs</a>'), root: docs_page("Welcome", menu(links[:1]))}
    return answers | {f"{root}sitemap.xml": urlset(*links)} | {url: docs_page(url, sentences=30) for url in links}


@cache
def ten_pages():
    """The default rubric with the sample of its second version, as a board's rubric that extends that one has it."""
    return replace(standard(), sample_rules=None)


@dataclass
class Scored:
    site: object
    sample: object
    verdicts: dict
    row: object
    pages: dict

    @property
    def score(self):
        return self.row.score

    @property
    def ceiling(self):
        return self.row.ceilings["overall"]

    @property
    def results(self):
        return [one.result for one in self.pages.values()]


def scored(answers, rubric=None, **brand):
    rubric = rubric or standard()
    site = record(answers, [rubric], **({"docs": DOCS} | brand))
    found = Assessment.of(site, [rubric])
    verdicts = found.verdicts[rubric.id]
    assert [check for check, verdict in verdicts.items() if verdict.outcome == "check_raised"] == []
    pages = {one.url: one for one in page_results(rubric, verdicts)}
    return Scored(site, found.sample_of(rubric), verdicts, found.score("acme", rubric), pages)
