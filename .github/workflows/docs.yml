name: Docs
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
env:
  # PyTorch's CPU builds spare a download of several GB.
  PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
concurrency: pages
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: quarto-dev/quarto-actions/setup@v2
        with:
          version: 1.9.38
      - run: make check-site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _docs
  deploy:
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
        uses: actions/deploy-pages@v4
