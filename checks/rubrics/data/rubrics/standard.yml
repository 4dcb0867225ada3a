id: standard
version: 3
title: Standard
summary: >-
  How much of a brand's docs does an agent really get? A sample of its pages goes through five stages, whose product
  is reach. The other checks make up ease, which is how easy the docs are to find and use. The score is
  reach x (60 + 40 x ease).
  What our crawler could not see earns nothing, and is never called a failure. Blocking training crawlers costs nothing.
pages: [home, docs]
agents: [search, obeying-user]
sample: {full_weight: 1500, past_window: 0.5}
warn: half
shares: true
scores:
  overall:
    stages: [reach-admitted, reach-delivered, reach-readable, reach-window, reach-indexable]
    base: 60
groups:
  # A stage's weight only says that it counts. The stages multiply.
  reach:
    reach-admitted:
      pages: docs-sample
      agents: [OAI-SearchBot, Claude-SearchBot, Claude-User, PerplexityBot, Googlebot]
    reach-delivered: {pages: docs-sample}
    reach-readable: {pages: docs-sample}
    reach-window: {pages: docs-sample}
    reach-indexable: {pages: docs-sample}
  discovery:
    sitemap-present: 3
    sitemap-valid: 1
    llms-txt-present: 3
    llms-txt-structured: 1
    llms-txt-links-resolve: 2
  docs:
    markdown-available: {weight: 5, pages: docs-sample, first: 2}
    content-starts-early: {weight: 3, pages: docs-sample}
    docs-quickstart-linked: 2
  home:
    page-static-text: {weight: 2, pages: home}
    home-links-docs: 2
    robots-allows-agents: 1
    unknown-url-404: 1
  packaging:
    package-published: 2
    package-description: 1
    package-repository-linked: 1
    package-homepage-linked: 1
    package-readme: 1
  github:
    github-repo-resolves: 1
    github-readme-present: 1
    github-description-present: 1
  reported:
    site-reachable: 0
    robots-search-engines: 0
    page-indexable: 0
    https: 0
    docs-reachable: 0
    docs-static-text: 0
    docs-agent-allowed: 0
    code-language-tags: {weight: 0, pages: docs}
    page-title: 0
    page-description: 0
    page-single-h1: 0
    page-canonical: 0
    json-ld-parses: 0
    robots-training: 0
    content-signal: 0
    agent-ua-parity: 0
    llms-full-present: 0
    robots-allows-discovery-files: 0
    agents-md-present: 0
    agent-catalog: 0
    ucp-profile: 0
    agentic-sitemap: 0
changes:
  - {version: 1, date: 2026-12-25, note: First version.}
  - version: 2
    date: 2026-12-25
    note: >-
      The score follows how much of a sample of the docs an agent gets. What the crawler could not see earns nothing,
      and shows in the ceiling. Docs are found when none are listed. Version 1's weights are now the rubric checklist.
  - version: 3
    date: 2026-12-31
    note: >-
      The sample is drawn evenly from all known pages of the docs, and a rise is confirmed on fresh pages. Pages are
      asked for as a fetch tool asks, and weigh by their content. What lies past a tool's window earns half. A firewall
      that refuses Claude-User costs that vendor's share.
