name: Pages

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

# The build runs code from the lessons, so only the job that deploys may write.
permissions:
  contents: read
  pages: read

# A branch has one run at a time, from build to deployment, so a slow old build cannot be published over a newer one.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # mlesite is not on PyPI. This wheel is the version that made the project.
      - run: python -m pip install ./.github/mlesite-*.whl
      # GitHub gives a run on main only the cache that main saved. A pull request can read the secret that signs it,
      # so a cache among the repository's files is not trusted. A run that you start by hand proves everything anew.
      - run: rm -rf .mlesite-cache
      - uses: actions/cache@v6
        with:
          path: |
            .mlesite-cache
            ~/.cache/mlesite
          key: mlesite-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ${{ github.event_name != 'workflow_dispatch' && 'mlesite-' || '' }}
      # The 404 page, the sitemap and canonical links need the site's address.
      - id: pages
        if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
        uses: actions/configure-pages@v6
      - run: mlesite build --url "$ADDRESS"
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
