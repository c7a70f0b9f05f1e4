PYTHON ?= python3
BIN := .venv/bin
UV ?= $(BIN)/uv
# RHEL 9, Debian 12 on ARM, macOS 13 on both kinds of processor, and Windows.
PLATFORMS := x86_64-manylinux_2_34 aarch64-manylinux_2_36 aarch64-apple-darwin x86_64-apple-darwin x86_64-pc-windows-msvc
export NO_MKDOCS_2_WARNING := 1

.PHONY: site serve test lint lint-js mutate schema benchmark platforms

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

# pip takes the newest release even if that needs a compiler, so each version is chosen first, and must then have a wheel.
platforms: .venv/installed-dev
	mkdir -p build/platforms
	set -e; export MACOSX_DEPLOYMENT_TARGET=13.0; for platform in $(PLATFORMS); do for python in 3.11 3.13; do \
	  echo "$$platform, Python $$python"; chosen=build/platforms/$$platform-$$python.txt; \
	  resolve="$(UV) pip compile --quiet --python-platform $$platform --python-version $$python"; \
	  $$resolve --extra kubernetes pyproject.toml > $$chosen; \
	  $$resolve --only-binary :all: $$chosen > /dev/null; \
	done; done

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
