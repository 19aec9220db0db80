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
      - run: .ci/run
