PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
BLENDER := build/blender
NODE_INSTALLED := tests/node/node_modules/.installed
# glibc would hand every large array back to the system, and paging it in again costs a tenth of the tests' time.
KEEP_MEMORY := MALLOC_MMAP_THRESHOLD_=1000000000 MALLOC_TRIM_THRESHOLD_=1000000000
export PIP_DISABLE_PIP_VERSION_CHECK := 1

.PHONY: blender demo gallery test lint lock
.DELETE_ON_ERROR:

demo: $(INSTALLED)
	$(BIN)/animatricks bake scenes/office.yaml -o out/office.glb
	$(BIN)/animatricks preview out/office.glb -o out/office.png

gallery: $(INSTALLED)
	$(BIN)/python scripts/make_gallery.py

# Without npm, the tests that play our files in other readers are skipped.
test: $(INSTALLED) $(if $(shell command -v npm),$(NODE_INSTALLED))
	OPENBLAS_NUM_THREADS=1 $(KEEP_MEMORY) $(BIN)/pytest -n 2 --dist worksteal $(if $(filter 1,$(THOROUGH)),,-m "not thorough")

# Blender as a module, for the tests that open our files in it. It pins its own numpy, and needs Python 3.11.
blender: $(BLENDER)/.installed

$(BLENDER)/.installed: tests/blender.lock
	$(PYTHON) -m venv --clear $(BLENDER)
	$(BLENDER)/bin/python -m pip install --quiet -r tests/blender.lock
	touch $@

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Run it with Python 3.11, the oldest supported, so that every pin installs there too.
lock:
	$(PYTHON) -m venv --clear build/lock
	build/lock/bin/python -m pip install --quiet '.[dev]'
	build/lock/bin/python -m pip list --format=freeze \
		--exclude animatricks --exclude pip > build/lock/requirements.lock
	mv build/lock/requirements.lock requirements.lock
	rm -rf build/lock

$(INSTALLED): requirements.lock pyproject.toml animatricks/maths/_kernels.c
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(BIN)/python -m pip --version > /dev/null 2>&1 || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.lock
	$(BIN)/python -m pip install --quiet --no-build-isolation --constraint requirements.lock --editable '.[dev]'
	touch $@

$(NODE_INSTALLED): tests/node/package.json
	cd tests/node && npm install --no-package-lock --no-audit --no-fund
	touch $@
