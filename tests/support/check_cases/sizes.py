from support.check_cases._builders import PAGES, ROWS, after_menu, case, copy, cut_off, home, tabs
from support.docs_sites import menu, page_urls, prose
from support.sample_pages import LLMS, PROSE

CASES = {
    "page-size-html": [
        case("pass fits"),
        case("warn long", home(prose("a", 1000))),
        case("fail too_long", home(prose("a", 2000))),
    ],
    "page-size-markdown": [case("pass fits", copy("# A\n")), case("fail too_long", copy("# A\n" + "word " * 21_000))],
    "page-size-transfer": [case("pass light"), case("warn heavy", home(f"{PROSE}<script>{'a' * 10**6}</script>"))],
    "content-start-position": [
        case("pass near_top"),
        case("warn late", home(menu(PAGES) + PROSE)),
        case("fail late", home(menu(page_urls(40)) + PROSE)),
    ],
    "tabbed-content-serialization": [
        case("pass fits", home(tabs(PROSE, PROSE))),
        case("warn long", home(tabs(prose("a", 500), prose("b", 500)))),
    ],
    "section-header-quality": [
        case("pass distinct", home(tabs("<h2>Set up Python</h2>", "<h2>Set up Rust</h2>"))),
        case("fail repeated", home(tabs("<h2>Step 1</h2>", "<h2>Step 1</h2>"))),
        case("warn repeated", home(tabs("<h2>Step 1</h2>", "<h2>Other</h2>") * 2)),
    ],
    "embedded-data-serialization": [
        case("pass not_swollen", home(prose("a", 2000))),
        case("warn long", home(PROSE + ROWS)),
    ],
    "llms-txt-arrives": [
        case("pass arrives", {"/llms.txt": LLMS}),
        case("fail cut", {"/llms.txt": LLMS + "word " * 40_000}),
    ],
    "page-size": [
        case("pass fits"),
        case("fail too_long", home("a" * 100_000)),
        case("nm partly_read", {"/": cut_off()}),
    ],
    "content-starts-early": [
        case("pass early", after_menu(10)),
        case("warn late", after_menu(100)),
        case("fail late", after_menu(300)),
    ],
    "llms-txt-size": [
        case("pass small", {"/llms.txt": "a" * 49_999}),
        case("warn large", {"/llms.txt": "a" * 50_000}),
        case("fail too_large", {"/llms.txt": "a" * 100_000}),
        case("nm no_llms_txt"),
    ],
}
