# The course from conda-forge. Create it from the folder that holds this file.
name: mlsteps
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.13,<3.15 # clevercsv has no build for 3.15
  - anywidget>=0.9.21
  - charset-normalizer>=3.4.9
  - imbalanced-learn>=0.14
  - ipywidgets>=7.7.1
  - jupyterlab>=4.2
  - kmodes>=0.12.2
  - markdown-it-py>=3
  - matplotlib-base>=3.10 # matplotlib without Qt
  - mlxtend>=0.23.4
  - numba>=0.61.2
  - numpy>=2.1
  - openpyxl>=3.1.5
  - packaging>=24
  - pandas>=2.2
  - pillow>=11.3
  - scikit-learn>=1.6
  - scipy>=1.16
  - umap-learn>=0.5.12
  # For editing and re-running the lessons.
  - jupytext
  - nbval
  # The course itself. pip adds clevercsv, jupyterlab-deck and python-calamine.
  - pip
  - pip:
      - --editable .
