name: propose-and-suppress
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - cloudpickle>=3.0
  - huggingface_hub>=0.27
  - ipykernel>=6.29
  - ipython>=8.24
  - ipywidgets>=8.1.5
  - joblib>=1.4
  - jupyterlab>=4.3
  - jupytext>=1.16.4
  - lazy-loader>=0.4
  - matplotlib-base>=3.9
  - nbclient>=0.10
  - nbformat>=5.10
  - nbval>=0.11
  - numba>=0.61
  - numpy>=2.0
  - pillow>=11.1
  - pillow-heif>=0.21
  - platformdirs>=4.2
  - psutil>=6.0
  - pyyaml>=6.0.2
  - safetensors>=0.4.5
  - scikit-image>=0.25
  - scipy>=1.14
  - tqdm>=4.66
  - traitlets>=5.14
  # For the tests
  - pycocotools>=2.0.8
  - pytest>=8.3
  - pytest-xdist>=3.6
  - pip
  - pip:
      - playwright>=1.48
      - -e .
