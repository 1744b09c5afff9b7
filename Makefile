PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench soak

run: .venv/.runtime
	$(BIN)/python -m streamlit run app.py $(FLAGS)

test: .venv/.dev
	$(BIN)/python -m tests.support.chromium
	$(BIN)/python -m pytest -n 2 $(FLAGS)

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

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

# Dependency groups need pip 25.1.
.venv/.dev: pyproject.toml .venv/.runtime
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet -r requirements.txt --group dev
	touch $@

node_modules/.ready: package.json
	npm install --no-package-lock --no-audit --no-fund
	touch $@
