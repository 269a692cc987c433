# Tests on Linux, macOS and Windows. A tag such as v1.2.3 also releases that version.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: 0

jobs:
  # Every test and linter. They need Debian's packages, and namespaces of their own.
  linux:
    runs-on: ubuntu-24.04
    container:
      image: rust:1.95-bookworm
      options: --privileged --init --shm-size 2g
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  # What needs only the browser that each runner has.
  systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, binary: backlot }
          - { runner: macos-14, binary: backlot }
          - { runner: windows-2022, binary: backlot.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      BACKLOT_BIN: target/debug/${{ matrix.binary }}
      BACKLOT_HEADLESS: "true"
      BACKLOT_PRECOMPILE: 1
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup default 1.95 && rustup target add wasm32-unknown-unknown
      - run: npm ci --ignore-scripts --no-audit --no-fund --prefix tests
      - run: cargo build --locked --workspace --all-targets
      - run: cargo test --locked --workspace
      - run: '"$BACKLOT_BIN" doctor && "$BACKLOT_BIN" demo'
      - run: node --test tests/systems/keys.test.mjs tests/compatibility/surface.test.mjs

  pack:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        # Linux is the oldest at hand, since a binary needs a C library no older than the one it was built with.
        include:
          - { runner: ubuntu-22.04, binary: backlot }
          - { runner: ubuntu-22.04-arm, binary: backlot }
          - { runner: macos-14, binary: backlot }
          - { runner: macos-15-intel, binary: backlot }
          - { runner: windows-2022, binary: backlot.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 180
    env:
      BINARY: target/release/${{ matrix.binary }}
      REPOSITORY: ${{ github.repository }}
      # So that Windows needs no Visual C++ runtime beside the binary.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup default 1.95 && rustup target add wasm32-unknown-unknown
      - run: npm ci --ignore-scripts --no-audit --no-fund --prefix tests
      - run: cargo build --locked --package backlot --release
      - name: The tag is the version
        run: test "$("$BINARY" --version)" = "backlot ${GITHUB_REF_NAME#v}"
      - run: host/packaging/dist.sh "$BINARY" dist
      - name: Install it as a user would
        env:
          BACKLOT_DOWNLOADS: http://127.0.0.1:8000
          BACKLOT_INSTALL_DIR: ${{ runner.temp }}/installed
        run: |
          python -m http.server --bind 127.0.0.1 --directory dist 8000 >/dev/null 2>&1 &
          trap 'kill $!' EXIT
          curl -fsS --retry 30 --retry-delay 1 --retry-connrefused "$BACKLOT_DOWNLOADS/SHA256SUMS"
          if [ "$RUNNER_OS" = Windows ]; then powershell -File dist/install.ps1; else sh dist/install.sh; fi
          "$BACKLOT_INSTALL_DIR/backlot" call list_playbooks
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: |
            dist/*.tar.gz
            dist/*.mcpb
            ${{ matrix.runner == 'ubuntu-22.04' && 'dist/*.tgz' || '' }}

  release:
    needs: [linux, systems, pack]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      REPOSITORY: ${{ github.repository }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: node host/packaging/index.mjs dist "${GITHUB_REF_NAME#v}"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
