# Each target sets up what it needs: the virtual environment, the packages and Qt's system libraries.
#   make run [FILE=lesson.kdtree]    make test [ARGS="-k saving"]    make lint    make bench

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench qt-libraries clean

run: .venv/installed qt-libraries
	$(BIN)/kdgui $(if $(FILE),"$(FILE)")

test: .venv/installed-dev qt-libraries
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench qt-libraries
	$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info

qt-libraries:
	@scripts/system-packages.sh qt

.venv/created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kdgui needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	@scripts/system-packages.sh venv $(PYTHON)
	$(PYTHON) -m venv .venv
	@touch $@

.venv/installed: pyproject.toml .venv/created
	$(BIN)/python -m pip install --disable-pip-version-check --editable .
	@touch $@

.venv/installed-%: pyproject.toml .venv/created
	$(BIN)/python -m pip install --disable-pip-version-check --editable ".[$*]"
	@touch $@ .venv/installed
