PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
NPM := npm install --silent --no-package-lock --no-audit --no-fund --prefix
EXAMPLES := resources/examples
GENERATED := $(patsubst resources/%.py,build/generated/%,$(wildcard resources/*/*.mjs.py resources/*/*/*.mjs.py)) \
	build/generated/runtime/versions.mjs
WARNINGS := -std=c11 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
SANITIZERS := -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
# The tests start the workbench hundreds of times, so it is compiled first.
PYTEST := $(BIN)/python -m compileall -q workbench resources/python && $(BIN)/pytest -q -n auto --maxprocesses 4
# A few files from each layer, none of which needs a model.
QUICK := tests/syntax tests/execution tests/mapping/test_source_map.py tests/pinpoint/test_verdicts.py \
	tests/pinpoint/test_locating.py tests/translate/test_rules.py tests/naturalness/test_lexers.py \
	tests/project/test_settings.py tests/cli/test_commands.py

.PHONY: run demo quick test lint native installer clean

# The second example's own port has a mistake, so exit code 1 is the demo's success.
demo: .venv/base
	cd $(EXAMPLES)/invoice_totals && $(CURDIR)/$(BIN)/workbench translate invoice.py -o $(CURDIR)/build/demo/invoice.mjs --tests test_invoice.py
	cd $(EXAMPLES)/shift_rota && $(CURDIR)/$(BIN)/workbench pinpoint rota.py rota.mjs --tests test_rota.py; test $$? = 1

run: .venv/base
	$(BIN)/workbench gui

quick: .venv/full .venv/npm
	$(PYTEST) $(QUICK)

test: .venv/full .venv/npm native
	$(PYTEST)

lint: .venv/full .venv/npm $(GENERATED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	node_modules/.bin/eslint --max-warnings 0 .
	node_modules/.bin/tsc
	node .ci/check-strict-types.mjs

# The modules that the translator generates from the user's Python, for tsc to read.
build/generated/%.mjs: resources/%.mjs.py | .venv/base
	@mkdir -p $(@D)
	$(BIN)/python -I -X utf8 $< > $@.part && mv $@.part $@

build/generated/runtime/versions.mjs: resources/python_versions.toml | .venv/base
	@mkdir -p $(@D)
	$(BIN)/python -c 'import sys; from workbench.translate.compiler.loading.versions import generate_versions_module; \
		print(generate_versions_module(sys.version_info[:3]))' > $@.part && mv $@.part $@

installer:
	PYTHON=$(PYTHON) MODEL="$(MODEL)" installer/build.sh

native: build/fuzz_trace build/fuzz_ngram
	build/fuzz_trace build
	build/fuzz_ngram build

build/fuzz_%: tests/native/fuzz_%.c $(wildcard native/*.[ch] tests/native/*.h)
	mkdir -p build
	$(CC) $(WARNINGS) $(SANITIZERS) -Inative -o $@ $< $(wildcard native/$*_*.c) -lm

.venv/base: pyproject.toml constraints.txt $(wildcard native/*.[ch])
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or later is needed; choose one with PYTHON=")'
	@node -e 'process.exit(parseInt(process.versions.node) < 26 ? 1 : 0)' || { echo "Node 26 or later is needed on PATH." >&2; exit 1; }
	$(BIN)/python -c 'import pip, sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(PIP) --editable .
	touch $@

.venv/full: .venv/base
	@echo "Installing the test tools and llama.cpp, which compiles for several minutes the first time."
	CMAKE_ARGS="-DCMAKE_PROJECT_INCLUDE='$(CURDIR)/native/llama.cmake' $$CMAKE_ARGS" $(PIP) --editable '.[model,dev]'
	touch $@

.venv/npm: .venv/base package.json resources/tools/package.json
	$(NPM) .
	$(NPM) resources/tools
	touch $@

clean:
	rm -rf .venv node_modules resources/tools/node_modules build dist *.egg-info workbench/*/*.so
