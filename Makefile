PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: app demo test lint bench

demo: $(VENV)/.installed
	@$(BIN)/ifsclust cluster examples/cars.csv --c 3

app: $(VENV)/.installed
	@$(BIN)/ifsclust app

test: $(VENV)/.installed-dev
	@# Many tests start the command, which need not compile itself each time.
	@$(BIN)/python -m compileall -q ifsclust cli
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIOME) ci --error-on-warnings

bench: $(VENV)/.installed-dev
	$(BIN)/python tests/benchmarks/speed.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ifsclust needs Python 3.11 or later: run make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ $(VENV)/.installed
