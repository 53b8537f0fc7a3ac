PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test export docs

demo: $(READY)
	$(BIN)/btcl demo --out demo-output --overwrite

test: $(READY)
	$(BIN)/python tools/run_tests.py

export: $(READY)
	$(BIN)/python tools/common.py

docs: $(READY)
	@command -v quarto >/dev/null || { echo "Install Quarto first: https://quarto.org"; exit 1; }
	$(BIN)/nbdev_docs --n_workers 0

$(READY): settings.ini constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
