name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  # PyTorch's CPU builds spare a download of several GB.
  PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
jobs:
  test:
    uses: ./.github/workflows/test.yml
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - name: Check that the tag names the version in settings.ini
        run: grep --fixed-strings --line-regexp "version = ${GITHUB_REF_NAME#v}" settings.ini
      - run: pip install build && python -m build
        env:
          # Makes the README's links and picture work on PyPI.
          BTCL_SOURCE_URL: ${{ github.server_url }}/${{ github.repository }}
      - run: python tools/check_package.py
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
  github:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
  pypi:
    # Off until the repository is a trusted publisher; see CONTRIBUTING.md.
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: [test, build]
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
