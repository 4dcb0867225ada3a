name: Proofboard audit
description: Scores how well AI agents can find, fetch and read a site, and fails when it gets worse.
branding: {icon: check-square, color: blue}

inputs:
  url: {description: The site to audit., required: true}
  docs: {description: The first page of its documentation., default: ""}
  packages: {description: "Package ids such as pypi:NAME or npm:NAME, separated by spaces, commas or lines.", default: ""}
  repo: {description: Its GitHub repository as OWNER/NAME., default: ""}
  rubric: {description: The rubric to score by., default: standard}
  dir: {description: A build folder to audit in the place of the live site., default: ""}
  pages: {description: "How many docs pages to read: a number, or all. 10 by default.", default: ""}
  baseline: {description: The JSON of an earlier audit. The step fails if a page or a check got worse., default: ""}
  json: {description: "A file to write this audit's JSON to, for use as a later baseline.", default: ""}
  fail-on: {description: "Fail on a finding of this severity or above: high, medium, low or info.", default: ""}
  fail-under: {description: "Thresholds as N or NAME=N, such as 'access=90 readability=70'.", default: ""}
  routes: {description: "Routes as FROM=TO, to audit a preview in the place of the live site.", default: ""}
  delay: {description: Seconds between requests. Under 1 applies only to private addresses., default: "1"}
  token: {description: "For GitHub's API, which limits requests that have none.", default: "${{ github.token }}"}

outputs:
  score:
    description: The rubric's first score. Empty when it is withheld.
    value: ${{ steps.audit.outputs.score }}
  scores:
    description: Every score by name, as JSON.
    value: ${{ steps.audit.outputs.scores }}
  passed:
    description: How many checks passed.
    value: ${{ steps.audit.outputs.passed }}
  measured:
    description: How many checks were measured.
    value: ${{ steps.audit.outputs.measured }}
  not-measured:
    description: How many checks were not measured.
    value: ${{ steps.audit.outputs.not-measured }}
  regressions:
    description: How many pages and checks got worse. Empty with no baseline.
    value: ${{ steps.audit.outputs.regressions }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install Proofboard
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -P -m venv "$RUNNER_TEMP/proofboard"
        "$RUNNER_TEMP/proofboard/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - id: audit
      name: Audit
      shell: bash
      env:
        AUDIT_URL: ${{ inputs.url }}
        AUDIT_DOCS: ${{ inputs.docs }}
        AUDIT_PACKAGES: ${{ inputs.packages }}
        AUDIT_REPO: ${{ inputs.repo }}
        AUDIT_RUBRIC: ${{ inputs.rubric }}
        AUDIT_DIR: ${{ inputs.dir }}
        AUDIT_PAGES: ${{ inputs.pages }}
        AUDIT_BASELINE: ${{ inputs.baseline }}
        AUDIT_JSON: ${{ inputs.json }}
        AUDIT_FAIL_ON: ${{ inputs.fail-on }}
        AUDIT_FAIL_UNDER: ${{ inputs.fail-under }}
        AUDIT_ROUTES: ${{ inputs.routes }}
        AUDIT_DELAY: ${{ inputs.delay }}
        GITHUB_TOKEN: ${{ inputs.token }}
      # -P keeps the caller's checkout off the import path.
      run: '"$RUNNER_TEMP/proofboard/bin/python" -P -m proofboard.cli.github_action'
