VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
# What users have, and the package must install on.
NEWEST_PYTHON ?= python3.15
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test bench export jupyter docs dist
.PHONY: check check-site check-widgets check-report check-package check-workflows

demo: $(READY)
	$(BIN)/btcl demo --out demo-output --overwrite

test: $(READY)
	$(BIN)/python tools/run_tests.py

# Resumes where it stopped; delete the folder to measure afresh. For PEERS, see the script.
bench: export BTCL_RESULTS ?= bench-output
bench: $(READY)
	$(BIN)/python benchmarks/speed.py $(if $(PEERS),--peers $(PEERS))

export: $(READY)
	$(BIN)/python tools/common.py
	$(BIN)/python tools/readme.py

jupyter: $(READY)
	$(BIN)/jupyter notebook nbs

docs: $(READY)
	$(BIN)/python tools/readme.py
	@command -v quarto >/dev/null || { echo "Install Quarto first: https://quarto.org"; exit 1; }
	PATH="$(CURDIR)/$(BIN):$$PATH" nbdev-docs
	@echo "To read the site: python -m http.server --bind 127.0.0.1 --directory _docs"

dist: $(READY)
	rm -rf dist
	$(BIN)/python -m build --quiet

# Too slow for `make test`, and they need Quarto, Chromium, Firefox and actionlint.
check: check-site check-package check-widgets check-report check-workflows

check-site: docs
	$(BIN)/python tools/check_site.py

check-widgets: $(READY)
	$(BIN)/python tools/check_widgets.py

check-report: $(READY)
	$(BIN)/python tools/check_report.py

check-package: dist
	$(BIN)/python tools/check_package.py --python $(NEWEST_PYTHON)

check-workflows:
	actionlint

$(READY): settings.ini constraints.txt .python-version
	@$(PYTHON) -c '' 2>/dev/null || { \
	  echo "$(PYTHON) was not found. Get Python $(VERSION) from https://www.python.org/downloads/"; \
	  echo "or with 'uv python install $(VERSION)', or name yours: make PYTHON=/path/to/python"; \
	  exit 1; }
	@$(BIN)/python -V 2>/dev/null | grep -qxF "$$($(PYTHON) -V)" || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	ln -sf nbdev-test $(BIN)/nbdev_test
	touch $@
