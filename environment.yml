# conda env create -f environment.yml && conda activate web-mining-lab
name: web-mining-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - jupyterlab>=4.2
  - papermill>=2.7
  - pandas>=3.0
  - numpy>=2.0
  - scikit-learn>=1.7
  - jieba>=0.42.1
  - pyvis=0.3.2
  - pip
  # The rest comes with the project; conda-forge's rjieba is too old.
  - pip:
      - -e .
