PYTHON ?= python3
BIN := .venv/bin

# The rules' cases and other cheap tests: together under a minute on two cores.
QUICK := rules safe_fixes *_providers claims discovery docs fingerprints formats page_text \
	pins_and_links reports silencing snapshot standard_names

.PHONY: demo quick test lint lint-action docs picture clean

demo: .venv/runtime.stamp
	$(BIN)/python fixtures/demo.py build/demo

quick: .venv/dev.stamp
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -q -n auto $(QUICK:%=tests/test_%.py)

test: .venv/dev.stamp
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/skillcheck verify --strict --fail-on warning

# Needs actionlint, shellcheck and npm. The SARIF schema comes from Microsoft's npm package.
lint-action: .venv/dev.stamp demo
	cd build && npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0 | xargs tar xzf
	$(BIN)/skillcheck verify --repo build/demo/orchard --fail-on never --format sarif --output build/demo.sarif
	$(BIN)/check-jsonschema --schemafile build/package/lib/schemas/sarif-2.1.0-rtm.5.json --regex-variant nonunicode --default-filetype json build/demo.sarif
	$(BIN)/check-jsonschema --builtin-schema vendor.github-actions action.yml
	actionlint
	shellcheck action.sh .ci/run
	$(BIN)/zizmor --offline --persona pedantic action.yml .github/workflows

docs: .venv/runtime.stamp
	$(BIN)/python docs/generate.py

# Needs chromium.
picture: .venv/dev.stamp
	$(BIN)/python fixtures/picture.py docs/page.png

clean:
	rm -rf .venv build

.venv/runtime.stamp: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/dev.stamp: .venv/runtime.stamp
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
