# micromamba create -f environment.yml, from the root of the repository.
# Ranges, not pins: conda-forge lags PyPI. requirements.txt has the versions that are tested.
name: debench
channels: [conda-forge]
dependencies:
  - python>=3.11,<3.14
  - altair>=5.5,<6
  - cloudpickle>=3
  - ipykernel>=6.29
  - jupyter-book>=1.0.4,<2
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - locket>=1
  - loky>=3.4
  - nbclient>=0.10
  - numba>=0.61
  - numpy>=2
  - openpyxl>=3.1
  - pandas>=2.2
  - papermill>=2.6
  - pooch>=1.8
  - pyarrow>=17
  - pybtex>=0.24
  - pydantic>=2.8
  - scipy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - urllib3>=2
  - vl-convert-python>=1.7
  - pip
  - pip:
      - --editable . # debench, and the few of its requirements that conda-forge lacks
