"""A server that tells us to wait is obeyed, and nobody loses points by it."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from proofboard.crawler.downloader import seconds_to_wait
from proofboard.evidence.records import services
from support.web import Reply, as_json

HOME = "https://acme.example"
SENT = ("Date", "Sun, 06 Nov 1994 08:49:30 GMT")


@pytest.mark.parametrize(
    ("stated", "seconds"),
    [
        ("7", 7),
        ("Sun, 06 Nov 1994 08:49:37 GMT", 7),
        ("Sunday, 06-Nov-94 08:49:37 GMT", 7),
        ("Sun Nov  6 08:49:37 1994", 7),
        ("Sun, 06 Nov 1994 08:00:00 GMT", 0),
        ("soon", None),
        ("²", None),
        ("", None),
    ],
)
def test_retry_after_is_read_in_every_form(stated, seconds):
    assert seconds_to_wait((SENT, ("Retry-After", stated))) == seconds


def test_a_date_with_no_date_header_is_counted_from_now():
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert 3000 < seconds_to_wait((("Retry-After", later),)) <= 3600


def test_a_503_is_waited_out_each_time_and_does_not_close_the_host(board, web):
    brand = web.brand("acme")
    for url in (f"{HOME}/", f"{HOME}/llms.txt"):
        answers = iter([Reply("", 503, [SENT, ("Retry-After", "Sun Nov  6 08:49:31 1994")])])
        web.pages[url] = lambda _, answers=answers, sound=web.pages[url]: next(answers, sound)
    board.configure(brand).crawl()
    assert web.gaps(f"{HOME}/llms.txt")[0] >= 1
    assert board.brands()["acme"]["scores"]["overall"] == 100


def test_a_503_with_a_long_wait_ends_the_visit_and_is_no_failure(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/"] = Reply("", 503, {"Retry-After": "3600"})
    board.configure(brand).crawl()
    assert web.asked(HOME) == [f"{HOME}/robots.txt", f"{HOME}/"]
    assert "fail" not in {check["status"] for check in board.checks("acme").values()}


def test_githubs_secondary_limit_is_a_fault_of_a_shared_service(board, web):
    brands = [web.brand(id, repo=True) for id in ("acme", "bolt", "cove")]
    said = {"message": "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."}
    sound = dict(web.pages)
    for url in [url for url in web.pages if url.startswith(services.GITHUB_API)]:
        web.pages[url] = as_json(said, 403, {"X-RateLimit-Remaining": "4000"})
    board.configure(*brands).crawl()
    assert len(web.asked(services.GITHUB_API)) == 1
    assert {brand["scores"]["overall"] for brand in board.brands().values()} == {100}
    assert board.checks("acme")["github-description-present"]["reason"] == "check_degraded"
    web.pages |= sound
    assert len(board.json("crawl")["fetched"]) == 3
