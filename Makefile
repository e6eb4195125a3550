PYTHON ?= python3
BIN := .venv/bin

.PHONY: start test test-fast lint exercises benchmark

start: .venv/installed
	$(BIN)/tutorlib start $(ARGS)

# No kernel, browser or sandbox: about a minute.
FAST_TESTS = tests/algorithms tests/estimators tests/datasets tests/course/test_update.py \
  tests/checks/test_compare.py tests/checks/test_feedback.py tests/checks/test_loader.py

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

test-fast: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(FAST_TESTS) $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# All homework, or one, as in: make exercises HW=hw01
exercises: .venv/installed
	$(BIN)/python -m tutorlib.course.generate $(HW)

benchmark: .venv/installed-dev
	$(BIN)/python -m pip install -e ".[benchmark]"
	$(BIN)/python -m benchmarks $(ARGS)

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and \
	  "tutorlib needs Python 3.15 or newer. Name one, as in: make PYTHON=python3.15 start")'
	$(BIN)/python -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null \
	  || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install -e ".[zh]"
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install -e ".[test,lint]"
	touch $@
