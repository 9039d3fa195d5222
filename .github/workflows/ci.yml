name: Test and build

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12 # a build runs only on systems as new as the one that made it
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates python3-venv
      - uses: actions/checkout@v7
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: linux
          path: dist/softmode-*.tar.gz
          if-no-files-found: error

  lowest-versions:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v7
      - run: .ci/lowest-versions

  newest-python:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v7
      - run: .ci/install-packages
      - run: uv run --python 3.15 pytest -n auto

  windows:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v7
      - run: choco install nsis --yes --no-progress
      - run: uv run pytest
      - run: uv run python resources/packaging/make_download.py
      - run: uv run python .ci/try_installer.py
      - uses: actions/upload-artifact@v7
        with:
          name: windows
          path: dist/softmode-*-setup.exe
          if-no-files-found: error

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v7
      - run: uv run pytest
      - run: uv run python resources/packaging/make_download.py
      - run: uv run python .ci/try_commands.py dist/Softmode.app/Contents/MacOS/softmode
      - uses: actions/upload-artifact@v7
        with:
          name: macos
          path: dist/softmode-*.dmg
          if-no-files-found: error

  release:
    if: github.event_name == 'push' && startsWith(github.ref, 'refs/tags/v')
    needs: [linux, lowest-versions, newest-python, windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: The tag must be the version that was built
        run: ls "softmode-${TAG#v}"-*
      - run: gh release view "$TAG" || gh release create "$TAG" --verify-tag --notes "CHANGELOG.md lists the changes."
      - run: gh release upload "$TAG" softmode-* --clobber
