PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
DATABASE_TESTS := tests/studies tests/reading tests/intake/test_films.py tests/intake/test_rows.py \
	tests/test_access.py tests/test_jobs.py tests/test_log.py tests/test_reviews.py tests/test_workspace.py

.PHONY: demo test test-postgres lint bench install

demo: $(INSTALLED)
	$(BIN)/coxa demo

test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# The tests of the database again, with every workspace in PostgreSQL.
test-postgres: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --postgres $(DATABASE_TESTS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --cache-dir .import_linter_cache

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Coxa needs Python 3.14: try make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@
