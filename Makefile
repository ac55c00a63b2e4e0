# Needs only Python 3.11 or later. uv is installed into .uv, and builds .venv from the lock file.
PYTHON ?= python3
UV := .uv/bin/uv
BIN := .venv/bin
HOST ?= 127.0.0.1
PORT ?= 8000
# Checks load the settings, which must not touch a real home.
SCRATCH := CLARA_DATA_DIR=.cache/checks

.PHONY: demo test test-slow lint environment

demo: environment
	CLARA_DATA_DIR=.demo $(BIN)/clara serve --demo --host $(HOST) --port $(PORT)

test: environment
	$(BIN)/pytest -m "not slow" -n 2 --dist loadfile

test-slow: environment
	$(BIN)/pytest -m slow

lint: environment
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports
	$(SCRATCH) $(BIN)/clara makemigrations --check --dry-run

environment: $(UV)
	$(UV) sync --frozen --inexact --quiet --python $(PYTHON)

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet --disable-pip-version-check "uv>=0.13,<0.14"
