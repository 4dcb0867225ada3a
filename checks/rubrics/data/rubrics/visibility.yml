id: visibility
version: 3
title: AI visibility
summary: >-
  Checks of the home page in five dimensions. A warning earns half. The score is the weighted mean of the
  dimensions that have two measured checks or more, and is at most 49 when plain clients cannot read the page.
follows: SeenLens rules 0.4.1
follows_url: https://seenlens.com/how-it-works
differences:
  - SeenLens publishes few of its weights per check. These are Proofboard's, so the score is not SeenLens's.
  - The crawler never poses as another bot. It adds "testing as" and a token to its own name, and only for your own site.
  - A browser is opened only for a page that looks like an app shell.
  - The three PageSpeed checks need an API key, and are not measured without one.
  - A discovery file that is absent does not apply. Only one that is published and broken costs points.
pages: home
agents: search
warn: half
grades: {A: 90, B: 75, C: 60, D: 40, F: 0}
scores:
  overall:
    group_weights: {access: 30, content: 25, structured-data: 15, agent-readiness: 15, delivery: 15}
    min_measured: 2
    caps:
      - {check: site-reachable, at: 49}
      - {check: no-bot-wall, at: 49}
      - {check: page-static-text, at: 49}
groups:
  access:
    site-reachable: 5
    no-bot-wall: 5
    page-static-text: 5
    robots-present: 3
    robots-allows-agents: 5
    robots-search-engines: 5
    robots-user-agents: 2
    content-signal: 1
    page-indexable: 5
    ai-grounding-allowed: 3
    agent-ua-parity: 3
  content:
    page-title: 4
    page-description: 3
    page-single-h1: 3
    page-heading-order: 2
    page-content-depth: 3
    page-opening-answer: 2
    page-date: 1
    page-url-words: 1
  structured-data:
    json-ld-present: 3
    json-ld-parses: 3
    json-ld-entity: 2
    og-title: 2
  agent-readiness:
    llms-txt-present: 1
    markdown-available: 2
    agent-catalog: 2
    api-catalog: 1
    oauth-resource: 1
    oauth-server: 1
    a2a-agent-card: 1
    ucp-profile: 1
    webmcp-tools: 2
    webmcp-entry-point: 1
    webmcp-forms: 1
    lighthouse-agentic: 3
  delivery:
    https: 4
    page-status: 4
    page-needs-render: 3
    unknown-url-404: 2
    page-canonical: 2
    page-in-sitemap: 2
    core-web-vitals: 3
    lighthouse-performance: 2
changes:
  - {version: 1, date: 2026-12-25, note: First version.}
  - version: 2
    date: 2026-12-25
    note: >-
      The weights are unchanged, and the checks are corrected. Soft 404s are found by folder, file type and Accept
      header. A link to a private address is broken. Login forms, pages with only a menu, and challenges of any make
      are recognised. llms.txt is read as CommonMark, and is also found among the docs. What was read of an oversized
      page is judged. A canonical URL must name its own page. Markdown copies are found through llms.txt.
  - version: 3
    date: 2026-12-31
    note: >-
      The weights are unchanged. Each discovery file is judged by the version of its specification that it declares.
      A server card may be on another domain, and OAuth metadata is judged as MCP clients read it.
