# Installs the newest of everything and runs the demo, to hear of a break before users do.
name: Newest releases
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read
env:
  PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
jobs:
  demo:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        # The second fails while an upper bound in settings.ini is needed, and passes
        # once that bound can go.
        flags: ["", "--ignore-bounds"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.x"
          check-latest: true
      - run: pip install build && python -m build
      - run: python tools/check_package.py ${{ matrix.flags }}
