PYTHON ?= python3
BIN := .venv/bin

QUICK := architecture compare fairness highlight intake references source_rules spec terminal wording

.PHONY: demo test test-slow quick validate lint benchmark

demo: .venv/.installed
	$(BIN)/grader grade mastermind submissions/mastermind --out reports/mastermind
	$(BIN)/grader grade tictactoe submissions/tictactoe --out reports/tictactoe
	@echo
	@echo "Open $(CURDIR)/reports/mastermind/index.html"
	@echo " and $(CURDIR)/reports/tictactoe/index.html"

test: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

test-slow: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal -m slow

quick: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal $(QUICK:%=tests/test_%.py) \
		tests/test_languages.py::test_a_right_program_passes_and_one_mistake_costs_one_item

validate: .venv/.installed
	for spec in specs/*/; do $(BIN)/grader validate $$spec || exit; done
	$(BIN)/grader validate tictactoe --mutants

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: .venv/.installed-dev
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ .venv/.installed
