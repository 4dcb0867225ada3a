from support.check_cases._builders import BARE, NEGOTIATED, POINTER, SAMPLE, STEPS, case, copy, home
from support.sample_pages import LLMS, PROSE, SHELL

CASES = {
    "llms-txt-directive-html": [
        case("pass points", home(POINTER + PROSE)),
        case("warn buried", home(PROSE + POINTER)),
        case("fail no_pointer", home(f"<nav>{POINTER}</nav>{PROSE}")),
    ],
    "llms-txt-directive-md": [
        case("pass points", copy(f"> See /llms.txt\n\n# A\n\n{STEPS[0]}")),
        case("fail no_pointer", copy("# A\n")),
        case("fail no_markdown"),
    ],
    "markdown-discoverable": [
        case("pass on_request", NEGOTIATED),
        case("warn through_pages", home(POINTER + PROSE)),
        case("warn through_index", {"/llms.txt": LLMS}),
        case("fail hidden"),
    ],
    "docs-pages-found": [case("pass enough", BARE, **SAMPLE), case("fail too_few")],
    "docs-have-a-way-in": [case("pass has_way"), case("fail no_way", {"/": SHELL})],
}
