# Every target sets up what it needs in .venv; none needs root or Tesseract.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# A regular expression: which benchmarks to run.
ONLY ?= .
ASV_RUN = $(BIN)/asv machine --yes >/dev/null && $(BIN)/asv run --python=same --show-stderr --bench '$(ONLY)'

.PHONY: demo test lint bench bench-quick

demo: $(VENV)/.has-test
	$(BIN)/python examples/demo.py

test: $(VENV)/.has-test
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n 2

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python scripts/typecheck.py

bench: $(VENV)/.has-bench
	$(ASV_RUN)

bench-quick: $(VENV)/.has-bench
	export REASONER_BENCH_QUICK=1; $(ASV_RUN) --quick

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
