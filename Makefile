PYTHON ?= python3
BIN := .venv/bin
export NO_MKDOCS_2_WARNING := 1

.PHONY: site serve test lint lint-js mutate schema benchmark

site: .venv/installed
	$(BIN)/mkdocs build

serve: .venv/installed
	$(BIN)/mkdocs serve

test: .venv/installed-dev
	tests/tools/install
	$(BIN)/pytest -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lint-js: .venv/installed
	tests/tools/install
	tests/tools/scripts/check

# Python ignores a folder in PYTHONPATH that does not exist at its start, so this makes mutants/src first.
mutate: .venv/installed-dev
	rm -rf build/mutation
	mkdir -p build/mutation/src build/mutation/mutants/src
	cp -R plugins/guidebook build/mutation/src/guidebook
	cp -R templates build/mutation/src/guidebook_templates
	cp -R pyproject.toml tests build/mutation
	cd build/mutation && export PYTHONPATH="$$PWD/mutants/src" && \
	  $(abspath $(BIN))/mutmut run $(if $(MUTANTS),'$(MUTANTS)') && $(abspath $(BIN))/mutmut results

schema: .venv/installed
	$(BIN)/python -m guidebook.site.schema > docs/schema.json

benchmark: .venv/installed-dev
	$(BIN)/python benchmarks/run.py $(CHECKOUT)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
