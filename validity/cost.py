"""Whether what we say a page costs is what Turndown hands on, and what a real tokenizer counts."""

import json
import subprocess
from statistics import median

from proofboard.evidence.readers.html import read_page
from proofboard.evidence.readers.text import decode
from proofboard.evidence.readers.tokens import estimate_tokens
from validity import tools
from validity.cache import cached_value
from validity.correlation import rank_correlation
from validity.referee import Referee, fetch, refereed_pages
from validity.sites import Site
from validity.tables import print_table, share

_PAGES = 10
_WINDOW = 100_000
_COUNT = """
const encoding = require("js-tiktoken").getEncoding("o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map(text => encoding.encode(text, "all").length)));
"""


def count_tokens(texts: list[str]) -> list[int]:
    """By js-tiktoken, with the encoding o200k_base."""

    def count() -> list[int]:
        environment = {"NODE_PATH": str(tools.node_modules("js-tiktoken"))}
        command = [str(tools.node()), "-e", _COUNT]
        done = subprocess.run(
            command, input=json.dumps(texts), capture_output=True, text=True, env=environment, check=True
        )
        return list(json.loads(done.stdout))

    return cached_value("tokens", (tools.NPM["js-tiktoken"], texts), count)


def report(referee: Referee, sites: list[Site]) -> list[str]:
    """Our estimate is of our own conversion, and the count is of Turndown's, so both errors are in the figure."""
    rows = []
    ratios: list[float] = []
    for site in (site for site in sites if not site.original.routes):
        pages = refereed_pages(site.original)[:_PAGES]
        views = [read_page(decode(fetch(site, page, "text/html").body)).view for page in pages]
        handed_on = [referee.handed_on(site, page) for page in pages]
        counted = count_tokens([text[:_WINDOW] for text in handed_on])
        own = [estimate_tokens(view.text[:_WINDOW]) / n for view, n in zip(views, counted, strict=True) if n]
        ratios += own
        ours = median(view.beside_content for view in views)
        theirs = median(referee.beside_content(site, page) for page in pages)
        rows.append((site.name, ours, theirs, f"{median(own or [1]):.2f}"))
    header = ["Site", "Characters beside the content", "The referee's", "Our tokens over the tokenizer's"]
    print_table("What a typical page costs", header, rows)
    correlation = rank_correlation([row[1] for row in rows], [row[2] for row in rows])
    close = sum(abs(ratio - 1) <= 0.2 for ratio in ratios)
    error = median(abs(ratio - 1) for ratio in ratios)
    header = ["Rank correlation of the characters", "Token estimates within 20%", "Their median error"]
    print_table("All sites", header, [[f"{correlation:.2f}", share(close, len(ratios)), f"{error:.1%}"]])
    targets = {
        "a rank correlation of 0.9 for the characters beside the content": correlation >= 0.9,
        "a token estimate within 20% on 90% of pages": close >= 0.9 * len(ratios),
    }
    return [target for target, is_met in targets.items() if not is_met]
