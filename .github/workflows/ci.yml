name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm # .ci/run takes its browsers and MLIR from Debian
      options: --shm-size 2g
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Install PyTorch's CPU build, which is a tenth of the default one
        run: |
          python -m venv .venv
          .venv/bin/pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
      - run: .ci/run
