PYTHON ?= python3
BIN := .venv/bin

.PHONY: run classroom hall test test-long lint

run: .venv/.app
	$(BIN)/python -m ui.launcher $(FLAGS)

classroom: .venv/.app
	$(BIN)/python -m ui.launcher --classroom $(FLAGS)

hall: .venv/.app
	PYTHON=$(BIN)/python deploy/hall.sh

test: .venv/.dev
	$(BIN)/python -m pytest -n 2 --dist loadfile -m "not long"

test-long: .venv/.dev
	$(BIN)/python -m pytest -n 2 -m long

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings --colors=off

.venv/.app: requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Theta Lab needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/.dev: .venv/.app requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
