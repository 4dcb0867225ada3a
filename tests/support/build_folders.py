"""A small docs site that passes every scored check, as files that a test can serve or write to a build folder."""

NAMES = ("quickstart", *(f"guide-{number}" for number in range(1, 9)))


def many_names(count):
    return [*NAMES, *(f"more-{number}" for number in range(count - len(NAMES)))]


def prose(name):
    return " ".join(f"Step {step} of {name} stores a document, and finds it again when you ask." for step in range(12))


def docs_page(name, menu="", head=""):
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{name} in the docs</title>{head}</head>'
        f"<body><nav>{menu}</nav><main><h1>{name}</h1><p>{prose(name)}</p></main></body></html>"
    )


def heavy_menu(characters):
    """About so many characters beside the content, with no link to another page."""
    return "".join(f"<p>Entry {number:05} of the menu</p>" for number in range(characters // 25))


def docs_files(base, names=NAMES, head="", menu=""):
    """By path under `base`. Each page is a folder with an index, beside its Markdown copy."""
    menu += f'<a href="{base}">Docs</a> <a href="{base}quickstart/">Quickstart</a>'
    contents = menu + " ".join(f'<a href="{name}/">{name}</a>' for name in names[:50])
    files = {"index.html": docs_page("Overview", contents, head), "index.md": f"# Overview\n\n{prose('Overview')}\n"}
    for name in names:
        files |= {f"{name}/index.html": docs_page(name, menu, head), f"{name}.md": f"# {name}\n\n{prose(name)}\n"}
    entries = "".join(f"<url><loc>{base}{name}/</loc></url>" for name in names)
    files["sitemap.xml"] = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
    files["llms.txt"] = f"# Acme\n\n## Docs\n\n- [Quickstart]({base}quickstart.md)\n"
    return files


def write_site(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def serve_site(web, base, files):
    web.pages |= {base + path.removesuffix("index.html"): text for path, text in files.items()}
