name: VitePress
meta: VitePress
assets: assets/
recipes:
  - summary: Set sitemap.hostname. VitePress writes no sitemap without it.
    checks: {sitemap-present: [], sitemap-valid: []}
    source: https://vitepress.dev/guide/sitemap-generation
    edits:
      - {file: .vitepress/config.mts, how: set, text: 'sitemap: { hostname: "<URL>" },'}
  - summary: Add vitepress-plugin-llms, which writes llms.txt and a Markdown copy of each page.
    checks: {docs-linked: [], llms-txt-present: [], llms-full-present: [], markdown-available: [], markdown-twin: []}
    source: https://github.com/okineadev/vitepress-plugin-llms
    install: npm install --save-dev vitepress-plugin-llms
    edits:
      - {file: .vitepress/config.mts, how: prepend, text: 'import llmstxt from "vitepress-plugin-llms";'}
      - {file: .vitepress/config.mts, how: set, text: "vite: { plugins: [llmstxt({ excludeIndexPage: false })] },"}
  - summary: Add each page's canonical URL in transformHead.
    checks: {page-canonical: []}
    source: https://vitepress.dev/reference/site-config#transformhead
    edits:
      - file: .vitepress/config.mts
        how: set
        text: |
          transformHead({ page }) {
            const path = page.replace(/(^|\/)index\.md$/, "$1").replace(/\.md$/, ".html");
            return [["link", { rel: "canonical", href: "<URL>" + path }]];
          },
  - summary: Set `description`, in place of the default "A VitePress site". A page's front matter can override it.
    checks: {page-description: []}
    source: https://vitepress.dev/reference/site-config#description
    edits:
      - file: .vitepress/config.mts
        how: set
        text: 'description: "Say here, in a sentence or two, what the product is and what it is for.",'
  - summary: >-
      Move the page's text out of <ClientOnly>, and out of components that load it in the browser. VitePress renders
      all the rest at build time.
    checks: {reach-readable: [shell], docs-static-text: [], page-static-text: []}
    source: https://vitepress.dev/guide/ssr-compat
