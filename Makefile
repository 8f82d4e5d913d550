# Needs Python 3.11 or newer. Everything else is installed into .venv.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif

# The tests run on this release of PyTorch.
TORCH ?= torch==2.13.0

# Without cached bytecode every process would compile its libraries again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint pictures

run: .venv/for-running
	$(BIN)/intercoder $(ARGS)

test: .venv/for-testing
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

pictures: .venv/for-testing
	INTERCODER_PICTURES=docs/images $(BIN)/python -m pytest tests/pages/test_tutorial.py

lint: .venv/for-testing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/for-running: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable .
	$(PYTHON) -c "open('$@', 'w')"

.venv/for-testing: .venv/for-running
	$(BIN)/python -m pip install --quiet --no-compile --no-deps "$(TORCH)"
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable ".[deep,cluster]" --group test --group lint
	$(BIN)/python -c "import shutil, sys; sys.exit(not shutil.which('chromium'))" || $(BIN)/playwright install chromium
	$(PYTHON) -c "open('$@', 'w')"
