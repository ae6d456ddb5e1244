# Not yet run: this file has only been linted. Its first run will also be the first on real Windows and macOS.
name: Tests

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
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: requirements.lock
      - if: runner.os == 'Windows'
        run: choco install ffmpeg --no-progress
      - if: runner.os == 'macOS'
        run: brew install ffmpeg
      - run: python scripts/test.py -q
      # A macOS runner cannot grant the permissions that recording needs.
      - if: runner.os == 'Windows'
        name: Record with real input
        run: python scripts/run.py doctor
      - if: runner.os == 'Linux' && matrix.python == '3.11'
        name: Static checks
        run: |
          .venv/bin/ruff check
          .venv/bin/ruff format --check
          .venv/bin/mypy
          .venv/bin/lint-imports
