PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/.ready
PYTEST := $(BIN)/pytest -q -n 3

.PHONY: demo test test-corpus test-browser test-real lint format

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/proofboard demo

test: $(READY)
	$(PYTEST)

test-corpus: $(READY)
	$(PYTEST) -m 'corpus and not real and not chromium'

test-browser: $(READY)
	$(PYTEST) -m chromium

test-real: $(READY)
	$(PYTEST) -m real

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	scripts/check_types.sh

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
