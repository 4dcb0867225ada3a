"""WebMCP: tools that a page offers to an agent in the browser. Raw HTML cannot show that a bundle has none."""

import re

from proofboard.checks.core.registry import Level, check, fixture
from proofboard.checks.core.verdict import Unmeasured, Verdict, at_tag, at_text, failed, not_applicable, passed
from proofboard.evidence.answers.document import Document

_REASON = "WebMCP, a draft, lets an agent in the browser call a page's functions and not imitate clicks."
_NO_SIGN = {"no_webmcp": "The HTML of {url} shows no use of WebMCP. A script file could still register tools."}
_CURRENT = re.compile(r"""\bdocument\??\.modelContext|\bdocument\[["']modelContext|modelContext["'] in document""")
_FORMER = re.compile(r"\bnavigator\??\.modelContext")


def _scripts(doc: Document) -> str:
    # A page about WebMCP repeats its examples in the data that its framework inlines.
    if "modelContext" in doc.page.text:
        return ""
    return "\n".join(script for script in doc.page.inline_scripts if "modelContext" in script)


@fixture
def webmcp_page(html: Document) -> Document:
    """A page whose HTML shows some use of WebMCP."""
    in_script = re.search("registerTool|provideContext", _scripts(html))
    in_form = any("toolname" in form for form in html.page.forms)
    if not in_script and not in_form:
        raise Unmeasured(not_applicable("no_webmcp", html, url=html.url))
    return html


@check(
    title="WebMCP tools are declared",
    rule="A page that uses WebMCP has a form with a `toolname`, or an inline script that calls `registerTool`.",
    reason=_REASON,
    severity="low",
    level=Level.EMERGING,
    outcomes=_NO_SIGN
    | {
        "declared": "{url} declares WebMCP tools.",
        "removed_call": "{url} declares its tools only with provideContext, which the draft has removed.",
        "unnamed": "The `toolname` of a form on {url} is empty.",
    },
)
def webmcp_tools(webmcp_page: Document) -> Verdict:
    """Register each tool with `document.modelContext.registerTool`, or give its form a `toolname`."""
    doc = webmcp_page
    scripts = _scripts(doc)
    if "registerTool" in scripts:
        return passed("declared", at_text(doc, "registerTool"), url=doc.url)
    if any(form.get("toolname", "").strip() for form in doc.page.forms):
        return passed("declared", at_tag(doc, "form", "toolname"), url=doc.url)
    if "provideContext" in scripts:
        return failed("removed_call", at_text(doc, "provideContext"), url=doc.url)
    return failed("unnamed", at_tag(doc, "form", "toolname"), url=doc.url)


@check(
    title="WebMCP uses the current entry point",
    rule="An inline script that declares tools reaches WebMCP through `document.modelContext`.",
    reason="The draft moved the entry point from `navigator` to `document` in May 2026.",
    severity="low",
    level=Level.EMERGING,
    outcomes=_NO_SIGN
    | {
        "current": "{url} uses document.modelContext.",
        "former": "{url} uses only navigator.modelContext.",
        "no_entry_point": "No inline script of {url} names an entry point.",
    },
)
def webmcp_entry_point(webmcp_page: Document) -> Verdict:
    """Use `document.modelContext`. Keep `navigator.modelContext` only as a fallback for older browsers."""
    doc = webmcp_page
    scripts = _scripts(doc)
    if use := _CURRENT.search(scripts):
        return passed("current", at_text(doc, use[0]), url=doc.url)
    if use := _FORMER.search(scripts):
        return failed("former", at_text(doc, use[0]), url=doc.url)
    return not_applicable("no_entry_point", doc, url=doc.url)


@check(
    title="Forms are annotated for WebMCP",
    rule="On a page that uses WebMCP, every form has a `toolname` and a `tooldescription`.",
    reason=_REASON,
    severity="info",
    level=Level.EMERGING,
    outcomes=_NO_SIGN
    | {"no_forms": "{url} has no form."}
    | dict.fromkeys(("annotated", "bare_form"), "{annotated} of the {forms} forms on {url} are annotated."),
)
def webmcp_forms(webmcp_page: Document) -> Verdict:
    """Give the form `toolname` and `tooldescription`, and each of its controls `toolparamdescription`."""
    doc = webmcp_page
    marks = [all(form.get(key, "").strip() for key in ("toolname", "tooldescription")) for form in doc.page.forms]
    if not marks:
        return not_applicable("no_forms", doc, url=doc.url)
    observed = {"url": doc.url, "forms": len(marks), "annotated": sum(marks)}
    if all(marks):
        return passed("annotated", at_tag(doc, "form"), **observed)
    return failed("bare_form", at_tag(doc, "form", skip=marks.index(False)), **observed)
