PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
DEMO := --store build/demo

.PHONY: install demo benchmark test lint

install: .venv/installed

.venv/installed: pyproject.toml .python-version
	$(BIN)/python --version 2>&1 | grep -qF "$$($(PYTHON) --version)" || $(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --editable '.[dev,ray]'
	touch $@

demo: install
	$(BIN)/kgbuild build pipelines/traffic/sample $(DEMO)
	$(BIN)/kgbuild query forbidden --bind place=トンネル $(DEMO)
	$(BIN)/kgbuild query about --bind action=追越し $(DEMO)
	$(BIN)/kgbuild query pipelines/traffic/speed-limits.rq $(DEMO)
	$(BIN)/kgbuild export -o build/demo.ttl $(DEMO)
	$(BIN)/kgbuild ask "トンネルの中では、車両通行帯があれば駐車してもよい。" $(DEMO)

# A process for each core, with one thread each, is quicker than threads that share a test.
test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# GiNZA pins another Sudachi, so it has an environment of its own.
build/ginza/installed:
	$(PYTHON) -m venv build/ginza
	build/ginza/bin/pip install --quiet ginza==5.3.0 ja-ginza==5.3.0
	touch $@

benchmark: install build/ginza/installed
	$(BIN)/python pipelines/traffic/benchmark --ginza build/ginza/bin/python $(ARGS)
