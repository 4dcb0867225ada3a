"""Parts of a page whose markup does not say what they are: content outside `<main>`, cookie notices, and gaps."""

import re
from itertools import islice

from turbohtml import Element

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.page_text import ASIDE, MAIN, text_of

_LEAST_ARTICLE = 200
_LONGEST_NOTICE = 3000
_MOST_TRIED = 50
_NOTICE_DEPTH = 4
_ABOUT_CONSENT = re.compile(r"cookie|consent|gdpr|privacy", re.I)
_NAMED_NOTICES = "[id*=ookie], [class*=ookie], [id*=onsent], [class*=onsent], [id*=gdpr], [class*=gdpr]"
_BUTTONS = "button, [role=button]"
_AGREES = re.compile(r"\W*(?:i )?(?:accept|agree|allow|reject|decline|got it|ok)\b", re.I)
_CONTENT = f"{MAIN}, article, h1, pre"
_EMBEDS = "iframe[src], frame[src], embed[src], object[data]"
_SKELETONS = "[aria-busy=true], [class*=keleton], [class*=himmer], [class*=pinner]"
_OUT_OF_SIGHT = f"noscript, [hidden], [style*=none], [width='0'], [height='0'], {ASIDE}"


def mark_content_outside_main(root: Element) -> None:
    """A server that streams sends content late, in hidden elements. Some themes use `<main>` for a banner alone."""
    mains = root.select(MAIN)[:_MOST_TRIED]
    if not mains:
        return
    is_blank = all(texts.is_placeholder(" ".join(islice(main.stripped_strings, _MOST_TRIED))) for main in mains)
    candidates = "article, body > [hidden][id]" if is_blank else "body > [hidden][id^='S:']"
    for element in root.select(candidates)[:_MOST_TRIED]:
        if not element.closest(f"{ASIDE}, {MAIN}") and len(text_of(element)) >= _LEAST_ARTICLE:
            element.attrs["role"] = "main"


def mark_consent_notices(root: Element) -> None:
    """Make each a dialog. Docs about cookies have the words too, so a notice must have a button and no content."""
    if root.select_one(_BUTTONS) is None:
        return
    notices = [one for one in root.select(_NAMED_NOTICES)[:_MOST_TRIED] if one.select_one(_BUTTONS)]
    for button in root.select("button")[:_MOST_TRIED]:
        if _AGREES.match(button.text[:40]):
            around = (one for one in islice(button.ancestors, _NOTICE_DEPTH) if isinstance(one, Element))
            notices += islice((one for one in around if _ABOUT_CONSENT.search(text_of(one))), 1)
    for notice in notices:
        is_apart = notice.tag in ("div", "section", "form") and not notice.closest("article")
        if is_apart and not notice.select_one(_CONTENT) and len(text_of(notice)) < _LONGEST_NOTICE:
            notice.attrs["role"] = "dialog"


def content_gap(root: Element) -> str | None:
    """What stands where content could be, if anything does: `an iframe` or `a skeleton`."""
    area = root.select_one(MAIN) or root
    if any(not one.closest(_OUT_OF_SIGHT) for one in area.select(_EMBEDS)[:_MOST_TRIED]):
        return "an iframe"
    for one in area.select(_SKELETONS)[:_MOST_TRIED]:
        if not one.closest(f"button, form, header, {_OUT_OF_SIGHT}") and texts.is_placeholder(text_of(one)):
            return "a skeleton"
    return None
