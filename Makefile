PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt
UV_INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -c constraints.txt

# uv is three times as fast, but does not read pip's settings, so behind a mirror pip may have to do it.
install = { $(PIP_INSTALL) uv && $(UV_INSTALL) -e $(1); } >.venv/uv.log 2>&1 || $(PIP_INSTALL) -e $(1)

.PHONY: demo test lint

demo: .venv/.installed
	@$(BIN)/handrail demo

# With bytecode written, the test processes do not each compile the same files.
test: .venv/.installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 3 --dist worksteal

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Handrail needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	@$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, about a minute the first time..."
	@$(call install,.)
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, with the test tools..."
	@$(call install,'.[dev]')
	@touch $@ .venv/.installed
