PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
MITMPROXY := $(VENV)/mitmproxy/bin/mitmdump
RELEASE := 087108e
BASELINE := $(VENV)/$(RELEASE)
SOURCE := adapters codecs engines examples gateway
PACKAGES := $(addprefix -p turnwire.,$(SOURCE))
# Only a strict editable install shows mypy the package mapping. It links file by file, so it is
# repeated whenever a folder gains or loses one.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile \
	--config-settings editable_mode=strict --editable
FOLDERS := $(shell find $(SOURCE) -type d ! -name __pycache__)

.PHONY: demo quick test lint bench schemas install clean

demo: $(VENV)/installed
	$(BIN)/python -m turnwire.examples.demo

# Codecs, engines, adapters and the gateway's core.
quick: install
	TURNWIRE_EXAMPLES=10 TURNWIRE_CAPTURES= $(BIN)/python -m pytest -n 3 -m 'not slow' $(PYTEST_FLAGS) \
		tests/codecs tests/engines tests/adapters $(addprefix tests/gateway/,net proxy server session)

test: install
	$(BIN)/python -m pytest -n 4 --dist worksteal $(PYTEST_FLAGS)

lint: install $(VENV)/lint-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict $(PACKAGES)
	$(BIN)/mypy --strict --platform win32 $(PACKAGES)
	$(BIN)/mypy --strict benchmarks docs/plugin-example specs/generate_schemas.py
	$(BIN)/lint-imports

bench: install $(MITMPROXY) $(BASELINE)
	$(BIN)/python -m benchmarks --mitmdump $(MITMPROXY) --baseline $(BASELINE)/bin/python

schemas: install
	$(BIN)/python specs/generate_schemas.py

install: $(VENV)/test-tools

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml $(FOLDERS) | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/test-tools: pyproject.toml $(FOLDERS) | $(BIN)/python
	$(INSTALL) '.[test]'
	touch $@ $(VENV)/installed

$(VENV)/lint-tools: pyproject.toml | $(VENV)/test-tools
	$(INSTALL) '.[lint]'
	touch $@

# In an environment of its own, because it pins libraries that we use too.
$(MITMPROXY): | $(BIN)/python
	$(PYTHON) -m venv $(VENV)/mitmproxy
	$(VENV)/mitmproxy/bin/python -m pip install --quiet --disable-pip-version-check mitmproxy

$(BASELINE): | $(BIN)/python
	$(PYTHON) -m venv $@
	$@/bin/python -m pip install --quiet --disable-pip-version-check 'git+file://$(CURDIR)@$(RELEASE)'

clean:
	rm -rf $(VENV) build dist *.egg-info
