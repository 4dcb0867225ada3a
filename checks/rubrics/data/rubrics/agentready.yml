id: agentready
version: 3
title: AgentReady conformance
summary: >-
  No score and no rank: a table of the standard's practices under find, read and act. A practice that takes a
  person's judgement or a protocol handshake is listed as not tested.
follows: The AgentReady standard v2.0
follows_url: https://agentready.org
differences:
  - A pass means that the checks named for a practice passed. It is no claim of conformance, and most practices ask more.
  - Only the home page and the docs page are judged. The titles of the practices are Proofboard's summaries.
  - No request signs in, pays or opens an MCP session, and rate limits are not provoked to see how they answer.
  - An optional file or an interface that was not found is not measured, since a crawler cannot see that there is none.
pages: [home, docs]
agents: [search, engine, obeying-user]
warn: half
scores: {}
practices:
  - id: AR-FIND-01
    title: Neither robots.txt nor a firewall blocks agents
    group: find
    level: MUST
    checks: [robots-allows-agents, no-bot-wall, agent-ua-parity]
  - id: AR-FIND-02
    title: Each answer has one current page in the brand's own docs
    group: find
    level: SHOULD
  - id: AR-FIND-03
    title: robots.txt names a sitemap
    group: find
    level: SHOULD
    checks: [sitemap-declared]
  - id: AR-FIND-04
    title: A catalog lists what the site offers to agents
    group: find
    level: MAY
    checks: [agent-catalog]
  - id: AR-READ-01
    title: The content is in the HTML that the server sends
    group: read
    level: MUST
    checks: [page-static-text]
  - id: AR-READ-02
    title: Status codes tell the truth
    group: read
    level: MUST
    checks: [unknown-url-404]
  - id: AR-READ-03
    title: The home page has plain links to the docs
    group: read
    level: SHOULD
    checks: [home-links-docs]
  - id: AR-READ-04
    title: The docs cover the tasks that people give to agents
    group: read
    level: SHOULD
  - id: AR-READ-05
    title: Code names its language
    group: read
    level: SHOULD
    checks: [code-language-tags]
  - id: AR-READ-06
    title: Pages link the discovery files
    group: read
    level: SHOULD
    checks: [discovery-linked]
  - id: AR-READ-07
    title: There is an llms.txt
    group: read
    level: SHOULD
    checks: [llms-txt-present]
  - id: AR-READ-08
    title: The main pages have JSON-LD
    group: read
    level: SHOULD
    checks: [json-ld-present]
  - id: AR-READ-09
    title: Pages point to their Markdown
    group: read
    level: MAY
    checks: [markdown-advertised, markdown-vary]
  - id: AR-READ-11
    title: Prices are text on the brand's own site
    group: read
    level: SHOULD
    checks: [pricing-readable]
  - id: AR-ACT-01
    title: An agent can find out how to sign in
    group: act
    level: SHOULD
    checks: [oauth-server, oauth-resource]
  - id: AR-ACT-02
    title: An OpenAPI file describes the API
    group: act
    level: SHOULD
    checks: [api-schema-linked]
  - id: AR-ACT-03
    title: An MCP server answers at /mcp
    group: act
    level: SHOULD
  - id: AR-ACT-04
    title: The MCP server has a card
    group: act
    level: MAY
    checks: [mcp-server-card]
  - id: AR-ACT-05
    title: The MCP server offers a view for the user
    group: act
    level: MAY
  - id: AR-ACT-06
    title: SDKs and a CLI are published
    group: act
    level: SHOULD
    checks: [package-published]
  - id: AR-ACT-07
    title: The web interface offers WebMCP tools
    group: act
    level: SHOULD
    checks: [webmcp-tools]
  - id: AR-ACT-08
    title: An agent can pay
    group: act
    level: MAY
  - id: AR-ACT-09
    title: An NLWeb endpoint answers questions
    group: act
    level: MAY
  - id: AR-ACT-10
    title: There is an MCP server or a CLI to act through
    group: act
    level: MUST
    checks: [act-interface]
# With no score, a weight only says whether a check counts toward coverage.
groups:
  find:
    robots-allows-agents: 1
    no-bot-wall: 1
    agent-ua-parity: 1
    sitemap-declared: 1
    agent-catalog: 1
  read:
    page-static-text: 1
    unknown-url-404: 1
    home-links-docs: 1
    code-language-tags: 1
    discovery-linked: 1
    llms-txt-present: 1
    json-ld-present: 1
    markdown-advertised: 1
    markdown-vary: 1
    pricing-readable: 1
  act:
    oauth-server: 1
    oauth-resource: 1
    api-schema-linked: 1
    mcp-server-card: 1
    package-published: 1
    webmcp-tools: 1
    act-interface: 1
  reported:
    agent-skills-index: 0
    page-size: 0
changes:
  - {version: 1, date: 2026-12-25, note: First version.}
  - version: 2
    date: 2026-12-25
    note: >-
      The weights are unchanged, and the checks are corrected. Soft 404s are found by folder, file type and Accept
      header. A link to a private address is broken. Login forms, pages with only a menu, and challenges of any make
      are recognised. llms.txt is read as CommonMark, and is also found among the docs. What was read of an oversized
      page is judged.
  - version: 3
    date: 2026-12-31
    note: >-
      The weights are unchanged. Each discovery file is judged by the version of its specification that it declares.
      A server card may be on another domain, and OAuth metadata is judged as MCP clients read it.
