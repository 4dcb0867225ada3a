import pytest

from support.boards import cli
from support.build_folders import docs_page
from support.web import SHELL, Reply

PAGE = "https://acme.example/docs/start"
MENU = "<ul>" + '<li><a href="/docs/a-page-of-the-reference">A page of the reference</a></li>' * 1000 + "</ul>"


@pytest.fixture
def view(web):
    return lambda *flags, code=0: cli("view", PAGE, "--route", f"*={web.origin}", "--delay", 0, *flags, code=code)


def test_it_marks_the_window_and_the_content(view, web):
    web.pages[PAGE] = docs_page("Start \x1b[2J", MENU, "<script>hidden()</script>")
    done = view()
    marks = ["A page of the reference", "OpenCode stops here", "content starts here", "Step 0 of Start"]
    assert sorted(marks, key=done.out.index) == marks
    assert "Claude Code" not in done.out and "hidden()" not in done.out and "\x1b" not in done.out
    assert "50% of it lies within the windows" in done.err
    shown = view("--json").json
    assert shown["text"][shown["content_start"] :].startswith("# Start")


def test_it_asks_for_markdown_unless_told_not_to(view, web):
    markdown = Reply("# Start\n\nThe first steps, as Markdown.\n", 200, {"Content-Type": "text/markdown"})
    web.pages[PAGE] = lambda request: markdown if "markdown" in request.headers["Accept"] else SHELL
    assert "The first steps" in view().out
    assert "arrives without its content" in view("--html").err


def test_a_page_that_is_gone_or_barred_is_called_that(view, web):
    assert "answers 404" in view().err
    web.pages["https://acme.example/robots.txt"] = "User-agent: *\nDisallow: /docs\n"
    assert "robots.txt" in view(code=3).err
