PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/.ready
PYTEST := $(BIN)/pytest -q -n 3
PIP_INSTALL := -m pip install --quiet --disable-pip-version-check
NPM := build/npm/.ready

.PHONY: demo test test-slow test-corpus test-browser test-real test-agents lint format generated manual installed bench peers validity soak fuzz

demo: $(READY)
	$(BIN)/proofboard demo

test: $(READY)
	$(PYTEST)

test-slow: $(READY)
	$(PYTEST) -m slow

test-corpus: $(READY)
	$(PYTEST) -m corpus

test-browser: $(READY) $(NPM)
	$(PYTEST) -m chromium

test-real: installed $(NPM) build/actionlint build/pywb/.ready
	$(PYTEST) --dist loadscope -m real

test-agents: $(READY) build/agents/.ready
	$(BIN)/pytest -q -m agents

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --package proofboard
	$(BIN)/lint-imports --no-cache

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# The files that follow from the code. DRAFT=--draft overwrites a rubric version that is not released.
generated: $(READY)
	$(BIN)/python scripts/write_catalog.py
	$(BIN)/python scripts/write_pin_hashes.py
	$(BIN)/python tests/checks/golden.py $(DRAFT)
	PYTHONPATH=tests $(BIN)/python tests/release/interface.py
	$(BIN)/python scripts/write_reference.py

manual: $(READY)
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

# ONLY picks some of the benchmarks: make bench ONLY="floor churn". BASELINE is any commit, or empty for none.
BASELINE ?= ac6cc87
bench: installed
	BASELINE=$(BASELINE) PYTHONPATH=tests $(BIN)/python -m bench $(ONLY)

peers: installed
	PYTHONPATH=tests $(BIN)/python -m bench.compare
	$(BIN)/python -m validity.agent_docs

validity: $(READY)
	$(BIN)/python -m validity
	$(PYTEST) -m validity

soak: $(READY)
	PROOFBOARD_KILLS=200 PROOFBOARD_CLUSTER_KILLS=10 PROOFBOARD_BOARD_EDITS=30 PROOFBOARD_SIMULATION=100x60 \
		$(PYTEST) -m 'slow or not slow' tests/crawl
	PROOFBOARD_DAYS=365 $(PYTEST) -s -m slow tests/publish/test_unattended_year.py
	PROOFBOARD_DEPLOYS=40 $(PYTEST) -m real tests/real/test_deploys.py
	PROOFBOARD_FORGERIES=1500 $(PYTEST) -m slow tests/verify/test_forgeries.py
	PROOFBOARD_GROWTH_SEEDS=20 $(PYTEST) -m slow tests/evidence/readers/test_growth.py
	PROOFBOARD_ADDRESS_SEEDS=10 $(PYTEST) -m slow tests/site_builder/test_addresses.py -k ever_published
	PROOFBOARD_ADDRESS_SEEDS=10 $(PYTEST) -m slow tests/verify/address -k after_renames
	PROOFBOARD_ROUNDS=100 $(PYTEST) -m slow tests/checks/rubrics/test_standard.py

FUZZ_SECONDS ?= 60
fuzz: $(READY)
	$(BIN)/python $(PIP_INSTALL) atheris
	PYTHONPATH=tests $(BIN)/python tests/fuzz/run.py $(FUZZ_SECONDS)

$(READY): pyproject.toml setup.py
	$(PYTHON) -m venv .venv
	$(BIN)/python $(PIP_INSTALL) --editable '.[dev]'
	touch $@

# The wheel, built from an sdist so that a file which is not listed goes missing, in an environment of its own.
installed: $(READY) build/wheels
	rm -rf dist *.egg-info/SOURCES.txt
	$(BIN)/python -m build > build/build.log 2>&1 || { cat build/build.log; false; }
	test -d build/installed || $(PYTHON) -m venv build/installed
	build/installed/bin/python $(PIP_INSTALL) --no-index --find-links build/wheels dist/*.whl
	build/installed/bin/python $(PIP_INSTALL) --no-index --force-reinstall --no-deps dist/*.whl

# The dependencies as local wheels, so that tests can install the project without leaving the machine.
build/wheels: $(READY)
	rm -rf $@
	$(BIN)/python -m pip download --quiet --disable-pip-version-check --dest $@ . setuptools

$(NPM): Makefile
	npm install --silent --prefix build/npm axe-core@4 vue@3 js-tiktoken@1
	touch $@

build/agents/node:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --override-channels -c conda-forge nodejs=22

# No install script runs, since one could start an agent outside the tests' network namespace.
AGENTS := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 opencode-ai@1.19.5
build/agents/.ready: Makefile | build/agents/node
	PATH="$(CURDIR)/build/agents/node/bin:$$PATH" npm install --silent --ignore-scripts --prefix build/agents $(AGENTS)
	touch $@

build/actionlint:
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --override-channels -c conda-forge actionlint shellcheck

# pywb pins old versions of libraries that we use, so it has an environment of its own.
build/pywb/.ready:
	$(PYTHON) -m venv build/pywb
	build/pywb/bin/python $(PIP_INSTALL) pywb==2.10.0 'setuptools<81'
	touch $@
