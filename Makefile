PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint requirements/run.txt
WITH_ROS := scripts/with-ros
BUILT := .workspace/built
# Each library of the messages is compiled as one file, so that its headers are read once.
QUICK_BUILD := --cmake-args -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
ACCEPTANCE := env OPENBLAS_NUM_THREADS=1 $(WITH_ROS) pytest -m acceptance
LOWEST := .venv-lowest
LOWEST_TESTS := test/core test/formats --ignore test/formats/test_osm_file.py test/cli/test_settings.py \
	test/cli/test_run.py test/study/compare/test_study.py

.PHONY: run test setup launch lint acceptance acceptance-ros acceptance-studies lowest clean

run: .venv/has-package
	@$(BIN)/coop-search run chatsworth $(ARGS)

test: lint
	OPENBLAS_NUM_THREADS=1 $(WITH_ROS) pytest --numprocesses 2 --dist loadgroup $(ARGS)

setup: .venv/has-tools $(BUILT)

launch: $(BUILT)
	@exec $(WITH_ROS) coop-search launch $(or $(ARGS),chatsworth)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Missions on the wall clock mostly wait, so the studies run beside them, in the processor time that is left.
acceptance: setup
	$(MAKE) --jobs 2 --keep-going --output-sync acceptance-ros acceptance-studies

acceptance-ros: setup
	$(ACCEPTANCE) --numprocesses 2 --dist worksteal test/ros $(ARGS)

# A file's tests share their runs. The third worker keeps both cores busy while the longest file ends.
acceptance-studies: setup
	nice -n 19 $(ACCEPTANCE) --numprocesses 3 --dist loadfile --ignore test/ros $(ARGS)

# Without the oracles and extras of dev.txt. Old libraries warn of each other's deprecations.
lowest: $(LOWEST)/ready
	OPENBLAS_NUM_THREADS=1 $(LOWEST)/bin/pytest -W ignore::DeprecationWarning $(or $(ARGS),$(LOWEST_TESTS))

clean:
	rm -rf .venv .workspace $(LOWEST)

$(LOWEST)/ready: pyproject.toml setup.py requirements/lowest.txt
	$(PYTHON) -m venv $(LOWEST)
	$(LOWEST)/bin/pip install --quiet --no-compile --requirement requirements/lowest.txt --editable . \
		$(shell grep ^pytest requirements/dev.txt)
	@touch $@

.venv/has-package: pyproject.toml setup.py requirements/run.txt
	$(PYTHON) -m venv $(if $(ROS_DISTRO),--system-site-packages) .venv
	$(PIP) --editable .
	@touch $@

.venv/has-tools: .venv/has-package requirements/dev.txt
	$(PIP) --no-compile --requirement requirements/dev.txt
	@touch $@

.venv/has-ros-wheels: .venv/has-package requirements/ros-wheels.txt
	$(PIP) --requirement requirements/ros-wheels.txt
	@touch $@

$(BUILT): $(if $(ROS_DISTRO),.venv/has-package,.venv/has-ros-wheels) CMakeLists.txt package.xml $(wildcard msg/*.msg srv/*.srv)
	$(WITH_ROS) colcon --log-base .workspace/log build --paths . --symlink-install \
		--build-base .workspace/build --install-base .workspace/install $(if $(ROS_DISTRO),,$(QUICK_BUILD))
	@touch $@
