site_name: Proofboard
site_dir: build/manual
theme:
  name: material
  font: false
  features: [content.code.copy]
markdown_extensions: [tables, pymdownx.superfences, {toc: {permalink: true}}]
validation: {anchors: warn, omitted_files: warn}
nav:
  - index.md
  - Guides: [publishing.md, proof.md, audit.md, fixing.md, share.md, site.md]
  - Reference: [commands.md, config.md, api.md, crawler.md, scoring.md, rubrics.md, checks.md, evidence.md]
  - Measurements: [limits.md, figures.md, heuristics.md]
  - Developing: [architecture.md, developing.md]
