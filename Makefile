BIN := .venv/bin
LOWEST := .venv/lowest
ENGINE_TESTS := $(addprefix tests/,test_cost.py test_likelihood.py test_objective.py test_run.py \
	test_courses.py test_function.py formulas optimisers analysis fitting data)
RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python $(RECENT) && echo $$python && exit; done; echo python3)
# A .venv is made again if its Python is too old or gone, or if it never got pip.
STALE := $(shell $(BIN)/python $(RECENT) && $(BIN)/python -c 'import pip' 2>/dev/null || echo stale)

.PHONY: run test test-lowest lint bench soak stale

run: .venv/.runtime
	$(BIN)/python -m streamlit run app.py $(FLAGS)

test: .venv/.dev
	$(BIN)/python -m tests.support.chromium
	$(BIN)/python -m pytest -n 2 $(FLAGS)

test-lowest: $(LOWEST)/.ready
	$(LOWEST)/bin/python -m pytest -n 2 $(ENGINE_TESTS) $(FLAGS)

lint: .venv/.dev node_modules/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

bench: .venv/.dev
	@$(BIN)/python -m tests.support.chromium
	@$(BIN)/python -m benchmarks $(ONLY)

soak:
	@$(MAKE) --no-print-directory bench ONLY=soak

.venv/pyvenv.cfg: $(STALE)
	@$(PYTHON) $(RECENT) || { \
		echo "Descent Lab needs Python 3.11 or newer, and found: $$($(PYTHON) --version 2>&1)."; \
		echo "Install one and try again, or name it: make run PYTHON=/path/to/python"; exit 1; } >&2
	$(PYTHON) -m venv --clear .venv

.venv/.runtime: requirements.txt .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

# Dependency groups need pip 25.1.
.venv/.dev: pyproject.toml .venv/.runtime
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet -r requirements.txt --group dev
	touch $@

# Every lower bound of requirements.txt, taken as an exact version.
$(LOWEST)/.ready: requirements.txt pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m venv --clear $(LOWEST)
	sed 's/>=/==/' requirements.txt >$(LOWEST)/requirements.txt
	$(LOWEST)/bin/python -m pip install --quiet "pip>=25.1"
	$(LOWEST)/bin/python -m pip install --quiet -r $(LOWEST)/requirements.txt --group test
	touch $@

node_modules/.ready: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@
