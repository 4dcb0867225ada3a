"""No answer can crash a crawl, stop the other brands, or take much memory."""

import gzip
import os
import random
import time
import zlib
from functools import partial
from itertools import pairwise

import brotli
import pytest

from proofboard.crawler.decoding import decode, zstd
from proofboard.crawler.exchange import RequestFailed
from proofboard.crawler.settings import MAX_BODY
from support.web import Reply, page, redirect

BOMB = gzip.compress(bytes(1 << 20)) * 500
BROTLI = {"Content-Encoding": "br"}


def brotli_bomb():
    packer = brotli.Compressor(quality=1)
    return b"".join(packer.process(bytes(1 << 20)) for _ in range(400)) + packer.finish()


def raw(data):
    return lambda handler: handler.wfile.write(data) and None


def drip(head):
    def reply(handler):
        handler.wfile.write(head)
        for _ in range(100):
            handler.wfile.write(b"x")
            time.sleep(0.1)

    return reply


def endless(head):
    def reply(handler):
        handler.wfile.write(head)
        for _ in range(1000):
            handler.wfile.write(bytes(1 << 20))

    return reply


OK = b"HTTP/1.1 200 OK\r\n"
ANSWERS = {
    "gzip-bomb": (Reply(BOMB, headers={"Content-Encoding": "gzip"}), "cut"),
    "double-bomb": (Reply(gzip.compress(BOMB), headers={"Content-Encoding": "gzip, gzip"}), "cut"),
    "endless-body": (endless(OK + b"\r\n"), "cut"),
    "endless-redirect-body": (endless(b"HTTP/1.1 302 Found\r\nLocation: /about\r\n\r\n"), None),
    "dripping-body": (drip(OK + b"\r\n"), "timeout"),
    "dripping-header": (drip(OK + b"X-Slow: "), "timeout"),
    "loop": (redirect("/"), "redirect_loop"),
    "bad-location": (redirect("http://[broken/"), "bad_redirect"),
    "file-location": (redirect("file:///etc/hostname"), "bad_redirect"),
    "not-http": (raw(b"SSH-2.0-OpenSSH\r\n"), "bad_response"),
    "no-answer": (lambda handler: None, "reset"),
    "short-body": (raw(OK + b"Content-Length: 500\r\n\r\nshort"), "reset"),
    "bad-chunks": (raw(OK + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n"), "any"),
    "huge-header": (raw(OK + b"X-Big: " + b"a" * 400_000 + b"\r\n\r\n"), "bad_response"),
    "broken-header": (raw(OK + b"no colon \xff\x00\r\nContent-Length: 2\r\n\r\nhi"), None),
    "two-lengths": (raw(OK + b"Content-Length: 2\r\nContent-Length: 3\r\n\r\nhi"), "bad_response"),
    "false-gzip": (Reply("plain", headers={"Content-Encoding": "gzip"}), "bad_response"),
    "brotli": (Reply(b"\x1b\x00", headers={"Content-Encoding": "br"}), "bad_response"),
    "brotli-bomb": (lambda _: Reply(brotli_bomb(), 200, BROTLI), "cut"),
    "zstd-bomb": (Reply(zstd.compress(bytes(1 << 20)) * 500, headers={"Content-Encoding": "zstd"}), "cut"),
    "wrong-charset": (
        Reply(page("/").encode() + b"\xff\xfe", headers={"Content-Type": "text/html; charset=rot13"}),
        None,
    ),
    "tangled": (Reply("<html>" + "<div>" * 60_000 + "</b>" * 300_000), None),
    "binary": (Reply(random.Random(1).randbytes(100_000), headers={"Content-Type": "text/html"}), None),
}


@pytest.mark.slow
def test_hostile_answers_are_recorded_and_stop_nobody(board, web):
    brands = [web.brand(id) for id in (*ANSWERS, "sound")]
    for id, (reply, _) in ANSWERS.items():
        web.pages[f"https://{id}.example/"] = reply
    board.configure(*brands, crawl={"timeout": 3}, also=["standard"])
    with board.start("crawl") as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert (status, errors) == (0, "")
    assert usage.ru_maxrss < 300 * 1024
    shown = board.brands()
    assert shown["sound"]["scores"]["overall"] == 100
    for id, (_, expected) in ANSWERS.items():
        fetch = board.fetches(id)[f"https://{id}.example/"]
        found = fetch["error"]["cause"] if fetch["error"] else "cut" if fetch["cut"] else None
        assert found == expected or (expected == "any" and found), id
        assert not fetch["body"] or fetch["body"]["size"] <= MAX_BODY
    reachable = {id: brand["checks"][0] for id, brand in shown.items()}
    assert reachable["loop"]["status"] == "fail"
    assert {reachable[id]["reason"] for id in ("dripping-body", "no-answer", "brotli")} == {"fetch_error"}
    assert "check_raised" not in board.cli("show", "--rubric", "standard", "--json").out
    board.cli("reproduce")


def test_five_redirects_are_followed_and_a_sixth_is_not(board, web):
    for id, hops in (("five", 5), ("six", 6)):
        paths = ["/", *(f"/{n}" for n in range(hops))]
        web.pages |= {f"https://{id}.example{a}": redirect(b) for a, b in pairwise(paths)}
        web.pages[f"https://{id}.example{paths[-1]}"] = page("/")
    board.configure("five.example", "six.example").crawl()
    assert board.checks("five-example")["site-reachable"]["status"] == "pass"
    assert board.checks("six-example")["site-reachable"]["outcome"] == "redirect_loop"
    assert "https://six.example/5" not in web.asked()


@pytest.mark.parametrize("seed", range(20))
def test_decoding_gives_back_what_was_encoded(seed):
    rng = random.Random(seed)
    body = rng.randbytes(rng.randrange(50)) * rng.choice([1, 1000, 100_000])
    packers = [("gzip", gzip.compress), ("deflate", zlib.compress), ("deflate", lambda data: zlib.compress(data)[2:-4])]
    packers += [("br", partial(brotli.compress, quality=1)), ("zstd", zstd.compress)]
    layers = rng.choices(packers, k=rng.randint(1, 3))
    sent = body
    for _, pack in layers:
        sent = pack(sent)
    assert decode(sent, ", ".join(name for name, _ in layers)) == (body[:MAX_BODY], len(body) > MAX_BODY)


@pytest.mark.parametrize(("name", "pack"), [("gzip", gzip.compress), ("br", brotli.compress), ("zstd", zstd.compress)])
def test_a_body_in_any_encoding_is_read_unless_it_ends_early(board, web, name, pack):
    brand, packed = web.brand("acme"), pack(page("https://acme.example/").encode())
    web.pages["https://acme.example/"] = Reply(packed, headers={"Content-Encoding": name, "Content-Type": "text/html"})
    board.configure(brand).crawl()
    assert board.brands()["acme"]["rank"] == 1
    with pytest.raises(RequestFailed):
        decode(packed[:-9], name)
