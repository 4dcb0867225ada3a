id: standard
version: 3
title: Standard
summary: >-
  How much of a brand's docs does an agent really get? A sample of its pages goes through five stages, whose product
  is reach. Ease is how little else an agent is handed, whether links lead to the pages, and whether the home page,
  packages and repository lead to the docs. The score is reach x (60 + 40 x ease).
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
  lean:
    docs-lean: {weight: 40, pages: docs-sample}
  linked:
    docs-linked: 20
  ways-in:
    home-links-docs: 8
    page-static-text: {weight: 2, pages: home}
    unknown-url-404: 6
    package-published: 1
    package-links-docs: 3
    github-repo-resolves: 1
    github-links-docs: 3
  reported:
    sitemap-present: 0
    sitemap-valid: 0
    llms-txt-present: 0
    llms-txt-structured: 0
    llms-txt-links-resolve: 0
    markdown-available: {weight: 0, pages: docs-sample, first: 2}
    content-starts-early: {weight: 0, pages: docs-sample}
    docs-quickstart-linked: 0
    robots-allows-agents: 0
    package-description: 0
    package-repository-linked: 0
    package-homepage-linked: 0
    package-readme: 0
    github-readme-present: 0
    github-description-present: 0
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
      that refuses Claude-User costs that vendor's share. Ease is measured as lean, linked and ways in, so a file earns
      points only by what it changes for an agent.
