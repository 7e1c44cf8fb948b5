name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The linters give the same answer everywhere, so they run once.
          - os: ubuntu-latest
            script: .ci/run
          - os: macos-latest
            script: scripts/test
          - os: windows-latest
            script: scripts/test
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: test-${{ matrix.os }}-${{ hashFiles('Cargo.lock') }}
      - run: bash "$SCRIPT"
        env:
          SCRIPT: ${{ matrix.script }}

  package:
    name: The archive builds on its own
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: cargo package --locked
