"""Generated pages of any size, with the markup and the repetition of real docs."""

import random
from dataclasses import dataclass
from itertools import accumulate

HOME_PATHS = ("", "pricing", "about", "changelog", "guide")
PATHS = (*HOME_PATHS, "quickstart", *(f"topic-{n}" for n in range(14)))
FULL_SAMPLE = (*PATHS, *(f"topic-{n}" for n in range(14, 54)))
"""Docs with more pages than a sample takes."""
SITE = '<!--# echo var="site" encoding="none" -->'
"""nginx puts the origin that was asked for here."""

_rng = random.Random(0)
WORDS = ["".join(_rng.choices("etaoinshrdlucm", k=_rng.randint(2, 9))) for _ in range(3000)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
_SECTION_BYTES = 1250
_LINK_BYTES = 60
_WORD_BYTES = 6.5


def prose(rng: random.Random, count: int) -> str:
    return " ".join(rng.choices(WORDS, cum_weights=_ZIPF, k=count))


def section(rng: random.Random, number: int) -> str:
    items = "".join(f'<li><span class="icon"></span>{prose(rng, 6)}</li>' for _ in range(4))
    return (
        f'<section class="block block-{number}"><h2 id="s{number}">{prose(rng, 4)}</h2><div class="row">'
        f'<p>{prose(rng, 70)} <a href="/guide">{prose(rng, 2)}</a> <code>{prose(rng, 1)}</code> {prose(rng, 30)}</p>'
        f'<ul>{items}</ul><pre><code class="language-python">{prose(rng, 12)}</code></pre></div></section>\n'
    )


def menu(rng: random.Random, page_bytes: int) -> str:
    """A tenth of a page."""
    paths = [*PATHS, *rng.choices(PATHS, k=max(page_bytes // 10 // _LINK_BYTES - len(PATHS), 0))]
    return "".join(
        f'<li class="nav-item"><a href="/{path}#{n}">{prose(rng, 2)}</a></li>\n' for n, path in enumerate(paths)
    )


@dataclass
class Page:
    """A tenth menu, a tenth inline script, and the rest sections of prose and code."""

    path: str
    menu: str
    description: str
    script: str
    sections: list[str]

    @classmethod
    def of_size(cls, path: str, size: int, shared_menu: str, rng: random.Random) -> "Page":
        sections = [section(rng, n) for n in range(max(int(size * 0.8) // _SECTION_BYTES, 1))]
        return cls(path, shared_menu, prose(rng, 14), prose(rng, int(size / 10 / _WORD_BYTES)), sections)

    def html(self, assets: str = "", nonce: str = '<!--# echo var="request_id" -->') -> str:
        return (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            f"<title>An invented page: {self.path}</title>\n"
            f'<meta name="description" content="{self.description}"><link rel="canonical" href="{SITE}/{self.path}">\n'
            '<script type="application/ld+json">{"@context": "https://schema.org", "@type": "Organization"}</script>\n'
            f'{assets}<script nonce="{nonce}">window.state = "{self.script}"</script></head>\n<body>'
            f"<nav><ul>{self.menu}</ul></nav>"
            f"<main><h1>About {self.path}</h1>{''.join(self.sections)}</main></body></html>\n"
        )


def listings(sitemap_urls: int = 0, served: tuple[str, ...] = PATHS) -> dict[str, str]:
    """robots.txt, llms.txt, and a sitemap that is padded to that many URLs."""
    paths = [*served, *(f"reference/an-invented-page-with-a-long-name-{n}" for n in range(sitemap_urls - len(served)))]
    entries = "".join(f"<url><loc>{SITE}/{path}</loc></url>" for path in paths)
    return {
        "robots.txt": f"User-agent: *\nDisallow: /account/\nSitemap: {SITE}/sitemap.xml\n",
        "sitemap.xml": f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>',
        "llms.txt": "# Invented\n\n## Pages\n\n" + "".join(f"- [{path}]({SITE}/{path})\n" for path in PATHS[1:]),
    }
