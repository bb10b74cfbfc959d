PYTHON ?= python3
BIN := .venv/bin
SNAKEMAKE = $(BIN)/python -m snakemake $(ARGS)

# Without bytecode every job imports about three times slower.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: .venv figures resume test test-quick lint reference verdicts pin bench

figures: .venv
	$(SNAKEMAKE) --cores 8

resume: .venv
	$(SNAKEMAKE) --unlock
	$(SNAKEMAKE) --cores 8 --rerun-incomplete

test: .venv
	$(BIN)/python -m pytest -n auto --maxprocesses 8 $(ARGS)

test-quick: .venv
	$(BIN)/python -m pytest -n auto --maxprocesses 8 -m "not slow" $(ARGS)

lint: .venv
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/lint-imports
	$(BIN)/mypy

reference: .venv
	$(BIN)/python -m timingnets.report.reference

verdicts: .venv
	$(BIN)/python scripts/verdicts.py $(ARGS)

pin: .venv
	$(BIN)/python scripts/verdicts.py --pin $(ARGS)

bench: .venv
	$(BIN)/python -m benchmarks $(ARGS)

.venv: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
