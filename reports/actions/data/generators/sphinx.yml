name: Sphinx
scripts: [_static/documentation_options.js, _static/doctools.js]
assets: _static/
recipes:
  - summary: Add sphinx-sitemap. Its default scheme puts the language in each URL, so set the scheme too.
    checks: {sitemap-present: [], sitemap-valid: []}
    source: https://sphinx-sitemap.readthedocs.io/
    install: pip install sphinx-sitemap
    edits:
      - file: conf.py
        how: append
        text: |
          extensions += ["sphinx_sitemap"]
          html_baseurl = "<URL>"
          sitemap_url_scheme = "{link}"
  - summary: >-
      Add sphinx-llm, which writes llms.txt and a Markdown copy of each page. Give it a description, or it may copy the
      package's whole README into llms.txt.
    checks: {docs-linked: [], llms-txt-present: [], markdown-available: [], markdown-twin: []}
    source: https://github.com/NVIDIA/sphinx-llm
    install: pip install sphinx-llm
    edits:
      - file: conf.py
        how: append
        text: |
          extensions += ["sphinx_llm.txt"]
          llms_txt_description = "Say here, in a sentence or two, what the product is and what it is for."
  - summary: Set html_baseurl, from which Sphinx writes each page's canonical URL.
    checks: {page-canonical: []}
    source: https://www.sphinx-doc.org/en/master/usage/configuration.html#confval-html_baseurl
    edits:
      - {file: conf.py, how: append, text: 'html_baseurl = "<URL>"'}
  - summary: Add sphinxext-opengraph, which makes a description from each page's first words.
    checks: {page-description: [missing]}
    source: https://sphinxext-opengraph.readthedocs.io/
    install: pip install sphinxext-opengraph
    edits:
      - file: conf.py
        how: append
        text: |
          extensions += ["sphinxext.opengraph"]
          ogp_description_length = 150
  - summary: Set highlight_language to the language of most examples. Blocks that name none are marked "default".
    checks: {code-language-tags: []}
    source: https://www.sphinx-doc.org/en/master/usage/configuration.html#confval-highlight_language
    edits:
      - {file: conf.py, how: append, text: 'highlight_language = "python"'}
