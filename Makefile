# Needs only Python 3.11 or later. uv is installed into .uv, and builds .venv from the lock file.
PYTHON ?= python3
UV := .uv/bin/uv
BIN := .venv/bin
HOST ?= 127.0.0.1
PORT ?= 8000
# Checks load the settings, which must not touch a real home.
SCRATCH := CLARA_DATA_DIR=.cache/checks

.PHONY: demo voice test test-postgres test-slow lint environment

demo: environment
	@test -x $(BIN)/piper || echo "To talk aloud with Clara, add voice with: make voice"
	CLARA_DATA_DIR=.demo $(BIN)/clara serve --demo --host $(HOST) --port $(PORT)

# Piper is GPL software, so it is installed only when asked for.
voice: $(UV)
	$(UV) sync --frozen --inexact --quiet --python $(PYTHON) --extra voice
	@echo "Voice is installed. Clara fetches its models (about 270 MB) in the background when it next starts: make demo"

test: environment
	$(BIN)/pytest -m "not slow" -n 2 --dist loadfile

test-postgres: environment
	$(BIN)/python -m benchmarks.services $(BIN)/pytest -m "not slow or browser" -n 2 --dist loadfile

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
