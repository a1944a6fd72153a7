PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint requirements/run.txt
WITH_ROS := scripts/with-ros
BUILT := .workspace/built

.PHONY: run test setup launch lint acceptance clean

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

acceptance: setup
	$(WITH_ROS) pytest -m acceptance $(ARGS)

clean:
	rm -rf .venv .workspace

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

$(BUILT): $(if $(ROS_DISTRO),.venv/has-package,.venv/has-ros-wheels) CMakeLists.txt package.xml $(wildcard msg/*.msg)
	$(WITH_ROS) colcon --log-base .workspace/log build --paths . --symlink-install \
		--build-base .workspace/build --install-base .workspace/install
	@touch $@
