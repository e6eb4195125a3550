name: tutorlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The libraries come from pyproject.toml: conda-forge lacks some of them for Python 3.15.
  - python>=3.15
  - pip
  - pip:
      - -e .[zh]
