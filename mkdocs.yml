site_name: Proofboard
site_dir: build/manual
theme:
  name: material
  font: false
  features: [content.code.copy]
markdown_extensions: [tables, pymdownx.superfences, {toc: {permalink: true}}]
validation: {anchors: warn, omitted_files: warn}
nav:
  - Start: index.md
  - Publish a leaderboard: [publishing.md, config.md, site.md, editorial.md, own-rubric.md]
  - Check or dispute a score: [proof.md, trust.md, scoring.md, sample.md, heuristics.md, crawler.md]
  - Fix your own brand: [audit.md, fixing.md]
  - Measure share of answers: [share.md, share-import.md, share-results.md]
  - Run at scale: [scale.md]
  - Develop: [api.md, evidence.md, architecture.md, developing.md]
  - Limits and figures: [limits.md, validity.md, accuracy.md, figures.md]
  - Reference:
      - commands.md
      - Keys and defaults: keys.md
      - rubrics.md
      - checks.md
      - JSON and CSV fields: json.md
      - Python exports: exports.md
      - The GitHub action: action.md
      - Presets and gap reasons: share-reference.md
