PYTHON ?= python3
BIN := .venv/bin
PINS := pyproject.toml requirements.txt requirements-dev.txt

.PHONY: run demo test test-all lint bench install lock

run: .venv/.server
	@$(BIN)/sayso serve

demo: .venv/.tour
	@$(BIN)/sayso tour --serve

test: .venv/.test
	$(BIN)/pytest -m "not corpus and not browser"

test-all: .venv/.dev
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python -m benchmarks

install: .venv/.dev

lock: .venv/.dev
	$(BIN)/uv pip compile -q --universal --no-header --no-annotate pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile -q --universal --no-header --no-annotate pyproject.toml --all-extras \
		-c requirements.txt -o requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Sayso needs Python 3.11 or later." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

# Each stamp file stands for one set of packages, so that a second run installs nothing.
.venv/.server: $(PINS) | $(BIN)/python
	@echo "Installing Sayso into .venv. This takes a minute or two, once."
	@$(BIN)/python -m pip install -q -c requirements.txt -e .
	@touch $@

.venv/.tour .venv/.test .venv/.dev: $(PINS) | $(BIN)/python
	@echo "Installing Sayso with its $(subst .venv/.,,$@) extra into .venv. This takes a minute or two, once."
	@$(BIN)/python -m pip install -q -c requirements-dev.txt -e '.[$(subst .venv/.,,$@)]'
	@touch $@ .venv/.server
