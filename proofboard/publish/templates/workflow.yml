# Crawls every day, pushes the evidence, and publishes the site.
# In the repository's settings, under Pages, set the source to GitHub Actions.
name: Proofboard

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

env:
  # Where pip installs Proofboard from. If it is empty, fill in a git URL, such as
  # git+https://git.example/you/proofboard@COMMIT. Never use the bare name: on PyPI it may be a stranger's.
  PROOFBOARD_SOURCE: "@SOURCE@"

permissions: {}

concurrency:
  group: proofboard
  cancel-in-progress: false

jobs:
  crawl:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    outputs:
      artifact: ${{ steps.site.outputs.artifact_id }}
      version: ${{ steps.version.outputs.commit }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # history, changes and past scorecards all come from earlier commits
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install Proofboard
        run: |
          if [ -z "$PROOFBOARD_SOURCE" ]; then
            echo "::error::Fill in PROOFBOARD_SOURCE in .github/workflows/proofboard.yml"
            exit 2
          fi
          python -P -m pip install "$PROOFBOARD_SOURCE"
      - name: Crawl, push and build
        # A job may take six hours, and the brands left over stay due. --trust lets this board's own hooks run.
        run: proofboard run --push --trust --max-time 5h
        env:
          GITHUB_TOKEN: ${{ github.token }}
          PAGESPEED_API_KEY: ${{ secrets.PAGESPEED_API_KEY }}

      # A refused push fails this job, but the site is still built and published.
      - id: site
        if: ${{ !cancelled() && hashFiles('site/index.html') != '' }}
        uses: actions/upload-pages-artifact@v5
        with:
          name: github-pages-${{ github.run_attempt }} # a job that is run again may not reuse a name
          path: site
          include-hidden-files: true # or .well-known/ is left out

      # Pages names a deployment by a commit of the repository, and may ignore one whose name it has served before.
      - id: version
        name: Name this site
        if: ${{ !cancelled() && steps.site.outcome == 'success' }}
        shell: bash
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          commit=$(git rev-parse HEAD)
          if [ -n "$(git rev-list HEAD --not --remotes)" ]; then
            # The push failed, so GitHub lacks that commit. Another, which is on no branch, stands for it.
            commit=$(
              jq -n --arg tree "$(git rev-parse "$GITHUB_SHA^{tree}")" --arg message "The site of $commit" '$ARGS.named' |
                curl -sS --fail-with-body -H "Authorization: Bearer $GITHUB_TOKEN" --json @- \
                  "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/git/commits" | jq -er .sha
            )
          fi
          echo "commit=$commit" >> "$GITHUB_OUTPUT"

      # The runner is discarded. To recover its commits, download this artifact and run `git pull unpushed.bundle`.
      - name: Bundle the commits that were not pushed
        if: ${{ failure() }}
        run: |
          if [ -n "$(git rev-list HEAD --not --remotes)" ]; then
            git bundle create "$RUNNER_TEMP/unpushed.bundle" HEAD --not --remotes
          fi
      - if: ${{ failure() }}
        uses: actions/upload-artifact@v7
        with:
          name: unpushed-commits-${{ github.run_attempt }}
          path: ${{ runner.temp }}/unpushed.bundle
          if-no-files-found: ignore

  deploy:
    needs: crawl
    if: ${{ !cancelled() && needs.crawl.outputs.version != '' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      # actions/deploy-pages would name the deployment by GITHUB_SHA, which is the commit before the crawl.
      - id: deployment
        name: Deploy to Pages
        shell: bash
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ARTIFACT: ${{ needs.crawl.outputs.artifact }}
          VERSION: ${{ needs.crawl.outputs.version }}
        run: |
          ask() { curl -sS --fail-with-body --retry 3 -H "Authorization: Bearer $1" "${@:2}"; }
          deployments="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pages/deployments"
          identity=$(ask "$ACTIONS_ID_TOKEN_REQUEST_TOKEN" "$ACTIONS_ID_TOKEN_REQUEST_URL" | jq -er .value)
          request=$(jq -n --argjson artifact_id "$ARTIFACT" --arg pages_build_version "$VERSION" \
            --arg oidc_token "$identity" '$ARGS.named')
          if ! created=$(ask "$GITHUB_TOKEN" --json "$request" "$deployments"); then
            echo "::error::Pages refused the site. Is its source set to GitHub Actions? $created"
            exit 1
          fi
          echo "page_url=$(jq -r .page_url <<< "$created")" >> "$GITHUB_OUTPUT"
          for _ in $(seq 120); do
            status=$(ask "$GITHUB_TOKEN" "$deployments/$VERSION" | jq -r .status) || status=unknown
            case "$status" in
              succeed) exit 0 ;;
              deployment_failed | deployment_content_failed | deployment_cancelled | deployment_lost) break ;;
            esac
            sleep 5
          done
          echo "::error::The deployment ended as: $status"
          exit 1
