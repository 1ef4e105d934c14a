PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: book papers test record bench lab pins

book: $(INSTALLED)  ## The book, offline: _build/html/index.html
	$(BIN)/debench book

papers: $(INSTALLED)  ## The book with every page; downloads the real datasets
	$(BIN)/debench book --papers

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile -rs

record: $(INSTALLED)  ## Compute book/results again; takes hours, and resumes
	$(BIN)/debench record
	$(BIN)/python docs/figure.py

bench: $(INSTALLED)-bench  ## Speed against R and the Python ports
	$(BIN)/python -m benchmarks

lab: $(INSTALLED)  ## The notebooks in JupyterLab
	$(BIN)/jupyter lab --ip=127.0.0.1 --LabApp.news_url=None \
		--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate $(LAB_OPTIONS)

pins:  ## Pin requirements.txt to the newest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear _build/pins
	_build/pins/bin/python -m pip install --editable '.[dev]'
	_build/pins/bin/python -m pip freeze --exclude-editable > requirements.txt

$(INSTALLED): pyproject.toml requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable '.[dev]'
	touch $@

$(INSTALLED)-bench: $(INSTALLED)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable '.[bench]'
	touch $@
