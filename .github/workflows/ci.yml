# This workflow has been linted with actionlint, but it has never run.
# It tests the grader on each system and keeps the wheels and archives as artifacts. It publishes nothing.
name: CI

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    # On Windows this selects Git Bash, which packaging/build needs.
    shell: bash

jobs:
  test:
    strategy:
      # A failure on one system should not hide the results of the others.
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - name: Keep line endings as committed, because tests compare files byte for byte
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      # A test whose toolchain is missing is skipped, so without this step the job could pass while judging nothing.
      - name: Check that the toolchains are on PATH
        run: |
          g++ --version
          python --version
      - run: cargo test --locked

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Both Windows targets give a wheel of the same name, so only the native one is built here.
          - os: ubuntu-24.04
            targets: x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu
          - os: windows-2025
            targets: x86_64-pc-windows-msvc
          - os: macos-15
            targets: aarch64-apple-darwin
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - name: Keep line endings as committed, because the bundled problems are built into the program
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - uses: actions/setup-node@v5
        with:
          node-version: "22"
      - run: packaging/build ${{ matrix.targets }}
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.os }}
          path: dist/
          if-no-files-found: error
      - name: Install the wheel and get a verdict
        run: |
          python -m pip install --no-index --find-links dist local-grader
          cd "$RUNNER_TEMP"
          grader new sum
          grader test sum/solution.py

  # Each system lists only its own files, so this job joins them under one SHA256SUMS.
  collect:
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: dist-*
          path: parts
      - name: Join the files and check them
        run: |
          mkdir dist
          cp parts/*/*.whl parts/*/grader-* dist/
          sort -k 2 parts/*/SHA256SUMS > dist/SHA256SUMS
          cd dist
          sha256sum --check --strict SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/
          if-no-files-found: error
