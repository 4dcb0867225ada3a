name: docsify
scripts: [docsify.min.js, docsify.js, /docsify@, /docsify/, $docsify]
assets: lib/
recipes:
  - summary: >-
      Publish an llms.txt that links each page's .md file, as the sidebar does. docsify draws every page in the
      browser, and has no setting that renders HTML, so these files are all that an agent can read. For pages that
      arrive as HTML, build the same Markdown with a static generator.
    checks: {llms-txt-present: [], reach-readable: [shell], docs-linked: []}
    source: https://docsify.js.org/#/more-pages
    edits:
      - {file: llms.txt, how: create, text: "# Documentation\n\n## Pages\n"}
    then: cat _sidebar.md >> llms.txt
  - summary: Describe the site in index.html, the only page that docsify serves as HTML.
    checks: {page-description: [missing]}
    source: https://docsify.js.org/#/quickstart
    edits:
      - file: index.html
        how: set
        inside: <head>
        text: <meta name="description" content="Say here, in a sentence or two, what the product is and what it is for.">
