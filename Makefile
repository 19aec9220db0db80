PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist loadfile
# The benchmarks import ONNX Runtime themselves, and it would report to its maker.
export ORT_DISABLE_TELEMETRY := 1

.PHONY: lab demo test test-slow test-all test-firefox lint format bundle bench delegates screenshots

lab: .venv/.installed  ## JupyterLab, on your own copy of the notebooks
	$(BIN)/layoutlab lab

demo: .venv/.installed  ## the bundled ConvNeXt's copies, their time in ONNX Runtime, and its report
	$(BIN)/layoutlab show example:convnext_tiny --top 3
	@mkdir -p build
	$(BIN)/layoutlab measure example:convnext_tiny -o build/convnext_tiny.html

test: .venv/.installed-dev
	@if command -v node >/dev/null; then node --test tests/view/script/*.test.js; \
	else echo "Node is not installed, so the script's unit tests are left out."; fi
	$(PYTEST) -m "not slow and not sweep"

test-slow: .venv/.installed-dev
	$(PYTEST) -m slow

test-all: .venv/.installed-dev  ## with the sweeps, op by op through the real frameworks
	$(PYTEST)

test-firefox: .venv/.installed-dev  ## FILES="report memory" for some of them
	LAYOUTLAB_BROWSER=firefox $(PYTEST) $(if $(FILES),-m "not slow" $(FILES:%=tests/view/browser/test_%.py),tests/view/browser)

lint: .venv/.installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

format: .venv/.installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	npm run --silent format

bundle: node_modules/.package-lock.json  ## after a change in layoutlab/view/static; `make lint` fails until it is run
	npm run --silent bundle

bench: .venv/.installed-dev  ## the table in docs/performance.md; PARTS="pinning scaling" for some of it
	PYTHONPATH=tests $(BIN)/python benchmarks/speed.py $(PARTS)

delegates: .venv/.installed-dev build/delegates/.installed  ## every delegate's real lowering, against the recorded counts
	PYTHONPATH=build/delegates:tests $(BIN)/python benchmarks/delegate_counts.py

# tosa-tools pins packages that ours need newer, so it goes without its pins into a folder that only that command sees.
build/delegates/.installed: Makefile | $(BIN)/python
	$(BIN)/python -m pip install --no-deps --upgrade --target $(@D) tosa-tools==2026.5.0 ethos-u-vela==5.1.0 semver py-cpuinfo
	@touch $@

screenshots: .venv/.installed-dev  ## the picture in the README
	PYTHONPATH=tests $(BIN)/python docs/take_screenshot.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "layoutlab needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[onnxruntime]'
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[dev]'
	@touch $@ .venv/.installed

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts
