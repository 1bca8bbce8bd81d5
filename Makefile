PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
BLENDER := build/blender
LOWEST := build/lowest
EXTRAS := $(addprefix --extra ,cluster physics search usd view)
PLATFORMS := $(foreach cpu,x86_64 aarch64,$(addprefix $(cpu)-,manylinux_2_28 apple-darwin pc-windows-msvc))
PYTHONS := 3.11 3.12 3.13 3.14 3.15
LOWEST_TESTS := test_files.py test_shell.py test_writing.py formats/fbx formats/gltf formats/test_export_options.py \
	authoring/catalogue/test_finding.py authoring/catalogue/test_editing.py batch/test_cluster.py navigation \
	physics/test_shots.py review/test_preview.py scene viewer
NODE_INSTALLED := tests/node/node_modules/.installed
# glibc would hand every large array back to the system, and paging it in again costs a tenth of the tests' time.
KEEP_MEMORY := MALLOC_MMAP_THRESHOLD_=1000000000 MALLOC_TRIM_THRESHOLD_=1000000000
export PIP_DISABLE_PIP_VERSION_CHECK := 1

.PHONY: blender demo gallery learnt test lint lock lowest wheels
.DELETE_ON_ERROR:

demo: $(INSTALLED)
	$(BIN)/animatricks bake scenes/office.yaml -o out/office.glb
	$(BIN)/animatricks preview out/office.glb -o out/office.png

gallery: $(INSTALLED)
	$(BIN)/python scripts/make_gallery.py

learnt: $(INSTALLED)
	$(BIN)/python scripts/learn_stock.py ../shared/corpus

# Without npm, the tests that play our files in other readers are skipped.
test: $(INSTALLED) $(if $(shell command -v npm),$(NODE_INSTALLED))
	$(BIN)/python -m compileall -q animatricks # once, and not in each process that a test starts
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

# Bakes with the lowest version that pyproject.toml allows of each dependency. These tests use every one of them.
lowest: $(LOWEST)/.installed
	PYTHONPATH="$(CURDIR)" OPENBLAS_NUM_THREADS=1 $(KEEP_MEMORY) $(LOWEST)/bin/pytest -q -p no:cacheprovider \
		$(addprefix tests/,$(LOWEST_TESTS)) -m "not thorough"
	$(LOWEST)/bin/python -m animatricks bake scenes/office.yaml -o $(LOWEST)/out/office.glb
	$(LOWEST)/bin/python -m animatricks preview $(LOWEST)/out/office.glb -o $(LOWEST)/out/office.png

$(LOWEST)/.installed: $(INSTALLED)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --only-binary :all: --compile-bytecode \
		-r pyproject.toml $(EXTRAS)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint requirements.lock hypothesis jsonschema playwright pytest
	touch $@

# Fails if pyproject.toml asks, on a supported platform, for a package that has no wheel there.
# PyYAML is let off, since it builds without a compiler.
wheels: $(INSTALLED)
	@for platform in $(PLATFORMS); do for python in $(PYTHONS); do echo $$platform $$python; \
		MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip compile --quiet pyproject.toml $(EXTRAS) --only-binary :all: \
			--no-binary pyyaml --python $(BIN)/python --python-platform $$platform --python-version $$python > /dev/null || exit 1; \
	done; done

# One lock for every platform. Pins stay as they are unless UPGRADE=1.
lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		$(if $(filter 1,$(UPGRADE)),--upgrade) --output-file requirements.lock > /dev/null

$(BIN)/uv:
	$(MAKE) $(INSTALLED)

$(INSTALLED): requirements.lock pyproject.toml animatricks/core/maths/_kernels.c
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(BIN)/python -m pip --version > /dev/null 2>&1 || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.lock
	$(BIN)/python -m pip install --quiet --no-build-isolation --constraint requirements.lock --editable '.[dev]'
	touch $@

$(NODE_INSTALLED): tests/node/package.json
	cd tests/node && npm install --no-package-lock --no-audit --no-fund
	touch $@
