name: Starlight
meta: Starlight
assets: _astro/
recipes:
  - summary: Set `site`. Starlight writes no sitemap and no canonical URLs without it.
    checks: {sitemap-present: [], sitemap-valid: [], page-canonical: []}
    source: https://starlight.astro.build/guides/customization/#enable-sitemap
    edits:
      - {file: astro.config.mjs, how: set, text: 'site: "<ORIGIN>",'}
  - summary: Add starlight-llms-txt, which writes llms.txt and llms-full.txt.
    checks: {llms-txt-present: [], llms-full-present: []}
    source: https://delucis.github.io/starlight-llms-txt/
    install: npm install starlight-llms-txt
    edits:
      - {file: astro.config.mjs, how: prepend, text: 'import starlightLlmsTxt from "starlight-llms-txt";'}
      - {file: astro.config.mjs, how: set, text: 'site: "<ORIGIN>",'}
      - {file: astro.config.mjs, how: set, inside: "starlight({", text: "plugins: [starlightLlmsTxt()],"}
  - summary: Add an endpoint that publishes each page's source at its URL plus `.md`.
    checks: {markdown-available: [], markdown-twin: []}
    source: https://docs.astro.build/en/guides/endpoints/
    edits:
      - file: src/pages/[...page].md.js
        how: create
        text: |
          import { getCollection } from "astro:content";

          export async function getStaticPaths() {
            const entries = await getCollection("docs");
            return entries.map((entry) => ({ params: { page: entry.id }, props: { entry } }));
          }

          export function GET({ props: { entry } }) {
            return new Response(`# ${entry.data.title}\n\n${entry.body}`);
          }
  - summary: Set `description`. A page's front matter can override it.
    checks: {page-description: [missing]}
    source: https://starlight.astro.build/reference/configuration/#description
    edits:
      - file: astro.config.mjs
        how: set
        inside: "starlight({"
        text: 'description: "Say here, in a sentence or two, what the product is and what it is for.",'
  - summary: >-
      Prune the sidebar, which lists every page on every page. Each group that the reader is not in becomes one link to
      its first page.
    checks: {docs-lean: []}
    source: https://starlight.astro.build/guides/route-data/#customizing-route-data
    edits:
      - file: src/prune-sidebar.js
        how: create
        text: |
          const links = (entry) => (entry.type === "link" ? [entry] : entry.entries.flatMap(links));

          function prune(entry) {
            const pages = links(entry);
            if (entry.type === "link" || !pages.length) return entry;
            if (pages.some((page) => page.isCurrent)) return { ...entry, entries: entry.entries.map(prune) };
            return { ...pages[0], label: entry.label };
          }

          export function onRequest({ locals: { starlightRoute } }) {
            starlightRoute.sidebar = starlightRoute.sidebar.map(prune);
          }
      - {file: astro.config.mjs, how: set, inside: "starlight({", text: 'routeMiddleware: "./src/prune-sidebar.js",'}
