name: Docusaurus
meta: Docusaurus
assets: assets/
recipes:
  - summary: Set `url` to the real address, in place of the scaffold's. The sitemap and canonical URLs come from it.
    checks: {sitemap-present: [], sitemap-valid: [], page-canonical: []}
    source: https://docusaurus.io/docs/api/docusaurus-config#url
    edits:
      - {file: docusaurus.config.js, how: set, text: 'url: "<ORIGIN>",'}
  - summary: Add docusaurus-plugin-llms, which writes llms.txt and a Markdown copy of each page of the docs.
    checks: {docs-linked: [], llms-txt-present: [], llms-full-present: [], markdown-available: [], markdown-twin: []}
    source: https://github.com/rachfop/docusaurus-plugin-llms
    install: npm install --save-dev docusaurus-plugin-llms
    edits:
      - {file: docusaurus.config.js, how: set, text: 'url: "<ORIGIN>",'}
      - file: docusaurus.config.js
        how: set
        text: 'plugins: [["docusaurus-plugin-llms", { generateMarkdownFiles: true }]],'
  - summary: Turn noIndex off. It puts noindex on every page, and drops the sitemap.
    checks: {reach-indexable: [], page-indexable: []}
    source: https://docusaurus.io/docs/api/docusaurus-config#noIndex
    edits:
      - {file: docusaurus.config.js, how: set, text: "noIndex: false,"}
