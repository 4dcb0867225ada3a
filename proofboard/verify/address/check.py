"""Checking one published page: its commit's history, its figures, and the scores behind them."""

from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import url2pathname

from filelock import FileLock, Timeout

from proofboard.crawler.routes import Routes
from proofboard.evidence.records import urls
from proofboard.evidence.records.crawl import RECORD
from proofboard.evidence.records.errors import BadInput, CannotRun, CorruptEvidence
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.scores.leaderboard import leaderboards
from proofboard.verify.address import leaderboard, remote, scorecard
from proofboard.verify.address.crawls import ShownCrawls, prefetch_manifests
from proofboard.verify.address.limits import Limits
from proofboard.verify.address.memory import Memory, branches_with, cache_folder, cache_path
from proofboard.verify.address.outcome import Outcome, Problem
from proofboard.verify.address.page import PublishedPage, fetch_page, parse_address, typed_url
from proofboard.verify.address.partial import Download, PartialClone
from proofboard.verify.address.web import Web
from proofboard.verify.live import verify_live
from proofboard.verify.reproduce import reproduce_brands


@dataclass(frozen=True)
class Options:
    """What the user asked for, beside the address."""

    repository: str | None
    routes: Routes
    limits: Limits
    forget: bool
    live: bool
    sample: int | None
    delay: float


def check_address(typed: str, options: Options) -> Outcome:
    """Only a mistake of the user's is raised. All that the board or the network does is in the outcome."""
    url = typed_url(typed)
    outcome = Outcome(url)
    web = Web(options.routes, frozenset({urls.origin(url)}))
    with ExitStack() as resources:
        try:
            page = fetch_page(url, web)
            outcome.address = page.url
            if page.address != parse_address(url):
                outcome.forwarded_from = url
            repository = _open_repository(page, web, options, outcome, resources)
        except CannotRun as error:
            outcome.stopped = str(error)
            return outcome
        except OSError as error:
            outcome.stopped = (
                f"The cache in {cache_folder()} cannot be used: {error.strerror}. XDG_CACHE_HOME moves it."
            )
            return outcome
        try:
            _check(page, url, repository, options, outcome)
        except CorruptEvidence as error:
            outcome.problems.append(Problem("damaged", str(error)))
        except (CannotRun, BadInput) as error:  # the input is the board's by now, such as a format that is too new
            outcome.stopped = str(error)
    outcome.downloaded = options.limits.downloaded
    return outcome


def _open_repository(
    page: PublishedPage, web: Web, options: Options, outcome: Outcome, resources: ExitStack
) -> Repository:
    cache_folder().mkdir(parents=True, exist_ok=True)
    typed = options.repository
    if typed and ("://" not in typed or typed.startswith("file://")):
        folder = Path(url2pathname(urls.path(typed)) if "://" in typed else typed).expanduser()
        if not (folder / ".git").exists() and not (folder / "HEAD").exists():
            raise BadInput(f"--repository: {typed} is no folder of a git repository. An address starts with https://.")
        repository = resources.enter_context(closing(Repository(folder)))
        if repository.is_shallow:
            raise CannotRun(f"{folder} is a shallow clone, so it lacks commits. Run `git fetch --unshallow` in it.")
        outcome.repository = str(repository.root)
        return repository
    source = remote.typed_by_user(typed, web) if typed else remote.named_by_page(page.repository, web)
    outcome.repository = source.url
    lock = FileLock(cache_path(source.url, "lock"))
    while not lock.is_locked:
        options.limits.check_time()
        with suppress(Timeout):
            resources.enter_context(lock.acquire(timeout=1))
    download = Download(cache_path(source.url, f"{source.object_format}.git"), source, options.limits)
    download.commits()
    return resources.enter_context(closing(PartialClone(download)))


def _check(page: PublishedPage, typed: str, repository: Repository, options: Options, outcome: Outcome) -> None:
    commit = _check_history(page, typed, repository, options, outcome)
    if not commit:
        return
    crawls = ShownCrawls(repository, commit, page.address.market)
    past = leaderboard.closing_commit(page) if leaderboard.is_closed(page) else page.address.commit
    crawl = crawls.latest if past is None else crawls.at(past)
    if not crawl:
        message = f"The page is of commit {past}, which is not in the history of {commit[:12]}."
        outcome.problems.append(Problem("missing_commit", message))
        return
    outcome.commit = crawl.commit
    outcome.time = crawl.record.time
    compare = _compare_scorecard if page.address.brand else _compare_leaderboard
    brands = compare(page, crawl, crawls, outcome)
    if not brands:
        return
    # A site is built from a crawl. If the page names a later commit, that one's files are checked as well.
    reproduction = reproduce_brands(repository, commit if past is None else crawl.commit, brands)
    options.limits.check_time()  # a check that ran out of time counts as degraded, which is no true difference
    outcome.reproduction = reproduction
    if page.sends_on:
        outcome.stopped = "The page sends its readers on to another one, so they may not see these figures."
    if options.live and outcome.result == "holds":
        options.limits.stop_the_clock()
        stored = Snapshot(repository, crawl.commit)
        if stored.record.publication.withdrawn:
            prefetch_manifests(stored)
        outcome.live = verify_live(stored, options.routes, options.delay, options.sample, brands)


def _check_history(
    page: PublishedPage, typed: str, repository: Repository, options: Options, outcome: Outcome
) -> str | None:
    """The whole id of the commit from which the site was built, if a branch holds it."""
    roots = (address.root for address in (parse_address(typed), page.address) if address)
    is_published = isinstance(repository, PartialClone)
    memory = Memory(roots, outcome.repository if is_published else None)
    if options.forget:
        outcome.forgotten = memory.seen
        memory.forget()
    if not is_published:
        _require_up_to_date(repository, [page.commit, *memory.seen])
    commit = repository.commit_id(page.commit)
    if not (commit and commit.startswith(page.commit) and branches_with(repository, commit)):
        commit = None
        message = (
            f"The page was built from commit {page.commit}, which no branch of the repository holds. "
            "It was dropped, or was never pushed."
        )
        outcome.problems.append(Problem("missing_commit", message))
    outcome.commit = commit
    outcome.seen_before = memory.seen
    if rewrite := memory.rewrite(repository, commit):
        now = f"The history of {rewrite.now}" if rewrite.now else "Its repository is empty now, and"
        message = (
            f"The board's history was rewritten. You saw its commit {rewrite.seen} before. {now} lacks it. "
            "To accept the new history, add --forget once."
        )
        outcome.problems.append(Problem("rewritten_history", message))
    elif commit:
        # The later commits of a folder may never have been pushed.
        newest = memory.newest_published(repository, commit) if is_published else commit
        memory.remember(repository, newest)
        outcome.has_later_crawl = repository.file_id(newest, RECORD) != repository.file_id(commit, RECORD)
    return commit


def _require_up_to_date(clone: Repository, commits: list[str]) -> None:
    """That a copy lacks a commit says nothing of the board."""
    lacking = [commit for commit in commits if not clone.commit_id(commit)]
    if lacking and clone.git("for-each-ref", "--count=1", "refs/remotes"):
        raise CannotRun(
            f"The clone in {clone.root} lacks commit {lacking[0]}. Pull, and run again. If it still does, it is of "
            "another board or the history was rewritten: leave out --repository, or give it the board's address."
        )


def _compare_scorecard(page: PublishedPage, crawl: Snapshot, crawls: ShownCrawls, outcome: Outcome) -> list[str]:
    """Gives the brand's id in the commit's files."""
    address = page.address
    _require(page, scorecard.SCORES)
    at = crawls.brand(crawl, address.market, address.rubric, address.brand or "")
    if not at:
        outcome.problems.append(_not_in_commit(f"scorecard of {address.brand} in {address.market}", page, crawl))
        return []
    row = at.brand_score
    outcome.describe("scorecard", at.listing, at.rubric, [row])
    outcome.compare(scorecard.scorecard_figures(page, at, crawls))
    return [at.snapshot.stored_brand(row.id)]


def _compare_leaderboard(page: PublishedPage, crawl: Snapshot, crawls: ShownCrawls, outcome: Outcome) -> list[str]:
    """Gives the ids of its brands in the commit's files."""
    address = page.address
    shown = crawl if crawl is crawls.latest else crawls.under_todays_ids(crawl)
    if not shown.rubric_in(address.market, address.rubric):
        outcome.problems.append(_not_in_commit(f"leaderboard of {address.market}", page, crawl))
        return []
    board = leaderboards(shown, address.market, address.rubric)[0]
    rows = leaderboard.rows_due(page, board)
    if not rows and page.content.select_one(leaderboard.ROWS) is None:
        raise CannotRun("This leaderboard has no brands yet, so there is nothing to check.")
    _require(page, leaderboard.ROWS)
    outcome.describe("leaderboard", board.market, board.rubric, rows)
    outcome.compare(leaderboard.leaderboard_figures(page, board))
    return [shown.stored_brand(row.id) for row in rows]


def _require(page: PublishedPage, selector: str) -> None:
    if page.content.select_one(selector) is None:
        raise CannotRun(
            "The page shows no score in a form that Proofboard writes, so there is nothing to compare. "
            "Clone the board, and use `proofboard show` and `proofboard reproduce`."
        )


def _not_in_commit(what: str, page: PublishedPage, crawl: Snapshot) -> Problem:
    rubric = f" by {page.address.rubric}" if page.address.rubric else ""
    return Problem("not_in_commit", f"Commit {crawl.commit[:12]} holds no {what}{rubric}.")
