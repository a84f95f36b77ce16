PYTHON ?= python3
# adelie has wheels only up to this version.
PEERS_PYTHON ?= 3.12
UV := .uv/bin/uv
INSTALL := $(UV) pip install --quiet
COMPILE := $(UV) pip compile --quiet --upgrade --universal --no-header --no-annotate pyproject.toml
BIN := .venv/bin

.PHONY: run test lint bench pins

run: .venv/ready  ## make run ARGS="--port 8600 --no-browser"
	$(BIN)/genlab $(ARGS)

test: lint
	npm test --silent
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/ready-to-test node_modules/ready
	npm run --silent lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/ready-to-test .venv-peers/ready  ## make bench ARGS="sweeps sliders"
	$(BIN)/python -m benchmarks $(ARGS)

pins: $(UV)  ## move every pinned library to its latest release
	$(COMPILE) --extra dask --group dev --output-file requirements-dev.txt
	$(COMPILE) --constraint requirements-dev.txt --output-file requirements.txt

# From another folder, because here pyenv would insist on the Python that uv has yet to fetch.
$(UV):
	cd / && $(PYTHON) -m venv "$(CURDIR)/.uv"
	.uv/bin/python -m pip install --quiet uv

.venv/pyvenv.cfg: .python-version | $(UV)
	$(UV) venv --quiet --clear .venv

.venv/ready: .venv/pyvenv.cfg requirements.txt pyproject.toml | $(UV)
	$(INSTALL) --python .venv --requirement requirements.txt --editable .
	touch $@

.venv/ready-to-test: .venv/ready requirements-dev.txt
	$(INSTALL) --python .venv --compile-bytecode --requirement requirements-dev.txt
	$(BIN)/python -c 'from genlab.models.kernels import load_kernels; load_kernels()'
	touch $@

node_modules/ready: package.json
	npm install --silent --no-audit --no-fund
	touch $@

.venv-peers/ready: benchmarks/peers/requirements.txt | $(UV)
	$(UV) venv --quiet --clear --no-project --python $(PEERS_PYTHON) .venv-peers
	$(INSTALL) --python .venv-peers --compile-bytecode --requirement $<
	touch $@
