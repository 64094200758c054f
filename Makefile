# `make` builds site/, `make test` runs the tests, and `make serve` previews. Each sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: site serve quick test long lint benchmark
.DELETE_ON_ERROR:

site: .venv/has-mlesite
	$(BIN)/python build.py

serve: .venv/has-mlesite
	$(BIN)/mlesite serve

quick: .venv/has-test
	$(PYTEST) tests/test_cases.py tests/test_layout.py tests/markdown tests/typeset tests/output

# The tests start hundreds of processes. Where Python may not write bytecode, each would compile mlesite anew.
test: .venv/has-test
	$(BIN)/python -m compileall -q mlesite
	$(PYTEST) -m "not long"

long: .venv/has-test
	$(BIN)/python -m compileall -q mlesite
	$(PYTEST) -m long --dist load

lint: .venv/has-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

benchmark: .venv/has-test .venv/has-benchmark
	$(BIN)/python tests/benchmarks/build_speed.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("mlesite needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-mlesite: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/has-%: .venv/has-mlesite
	$(INSTALL) '.[$*]'
	touch $@
