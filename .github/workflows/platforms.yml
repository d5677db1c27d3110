# Checked with actionlint. It has never been run.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  classroom:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, platform: windows, script: start.bat, bin: Scripts }
          - { os: macos-latest, platform: macos, script: start.command, bin: bin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        run: |
          python -m pip install --no-deps -r requirements.lock
          python -m pip install --no-deps -e .
      - name: Test the lessons, and marking
        run: python -m pytest -q tests/classroom tests/papers/test_{lessons,exercises,demonstrations}.py
      - name: Run the experiments on the sample
        run: |
          lab run --data sample
          lab check
      - name: Install a kit, and run a lesson from it
        env:
          LAB_HOME: ${{ runner.temp }}/student
        run: |
          lab kit kit --platform ${{ matrix.platform }} --python 3.12 --language zh
          ./kit/${{ matrix.script }} --version </dev/null
          cd "$LAB_HOME"
          lab-env/${{ matrix.bin }}/python -m papermill class-zh/lessons/keyword_weights.ipynb done.ipynb
