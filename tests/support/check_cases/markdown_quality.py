from support.check_cases._builders import STEPS, case, copy, home
from support.docs_sites import prose
from support.recorded import HOME
from support.sample_pages import as_markdown

CASES = {
    "markdown-code-fence-validity": [
        case("pass closed", copy("# A\n\n- ````md\n  ```\n  ````\n")),
        case("fail unclosed", copy("# A\n\n```sh\nacme up\n"), line=3),
    ],
    "markdown-link-portability": [
        case("pass absolute", copy(f"# A\n[a]({HOME}) [b](#b)")),
        case("warn root_relative", copy("# A\n[a](/a)")),
        case("fail relative", copy("# A\n[a](/a)\n\n[b](b.md)"), line=4),
        case("fail dead_link", copy(f"# A\n[a]({HOME}gone)")),
    ],
    "single-fetch-completeness": [
        case("pass whole", copy("# A\n[Next](/b)")),
        case("pass continued", copy(f"# A\n[More]({HOME}index.md?page=2)") | {"/index.md?page=2": as_markdown()}),
        case("warn easily_missed", copy("# A\n[More](?page=2)") | {"/index.md?page=2": as_markdown()}),
        case("fail broken_next_part", copy("# A\n[More](?page=2)")),
        case("fail no_next_part", copy("# A\n\nShowing 20 of 300 models.")),
    ],
    "markdown-content-parity": [
        case("pass same", home(prose("search", 20)) | copy("# A\n\n" + "\n\n".join(f"**{one}**" for one in STEPS))),
        case("fail differs", home(prose("search", 20)) | copy("# A\n\nSomething else entirely.")),
    ],
}
