name: MkDocs Material
meta: mkdocs-material
assets: assets/
recipes:
  - summary: Set site_url. Without it the sitemap is empty, and pages name no canonical URL.
    checks: {sitemap-present: [], sitemap-valid: [], page-canonical: []}
    source: https://www.mkdocs.org/user-guide/configuration/#site_url
    edits:
      - {file: mkdocs.yml, how: merge, text: "site_url: <URL>"}
  - summary: Add the llmstxt plugin, which writes llms.txt and a Markdown copy of each page.
    checks: {docs-linked: [], llms-txt-present: [], llms-full-present: [], markdown-available: [], markdown-twin: []}
    source: https://pawamoy.github.io/mkdocs-llmstxt/
    install: pip install mkdocs-llmstxt
    edits:
      - file: mkdocs.yml
        how: merge
        text: |
          site_url: <URL>
          plugins:
            - search
            - llmstxt:
                full_output: llms-full.txt
                sections:
                  Docs: ["*.md"]
  - summary: >-
      Set pygments_lang_class. By default the highlighter leaves a fence's language out of the HTML, even when the
      source names it.
    checks: {code-language-tags: []}
    source: https://squidfunk.github.io/mkdocs-material/setup/extensions/python-markdown-extensions/#highlight
    edits:
      - file: mkdocs.yml
        how: merge
        text: |
          markdown_extensions:
            - pymdownx.superfences
            - pymdownx.highlight:
                pygments_lang_class: true
  - summary: Set site_description, or `description` in a page's front matter.
    checks: {page-description: [missing]}
    source: https://www.mkdocs.org/user-guide/configuration/#site_description
    edits:
      - file: mkdocs.yml
        how: merge
        text: "site_description: Say here, in a sentence or two, what the product is and what it is for."
  - summary: >-
      Shorten the menus, which come before the content: prune the navigation to the entries that a page shows, and
      leave the smaller headings out of the table of contents.
    checks: {docs-lean: [], reach-window: [menus], content-starts-early: []}
    source: https://squidfunk.github.io/mkdocs-material/setup/setting-up-navigation/#navigation-pruning
    edits:
      - file: mkdocs.yml
        how: merge
        text: |
          theme:
            features: [navigation.prune]
          markdown_extensions:
            - toc:
                toc_depth: 2
