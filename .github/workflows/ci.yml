name: Test and build

on: [push, pull_request]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, built: softmode }
          - { os: windows-latest, built: softmode, program: dist/softmode/softmode-cli.exe }
          - { os: macos-latest, built: Softmode.app, program: dist/Softmode.app/Contents/MacOS/softmode }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: |
          uv run pytest
          uv run pyinstaller --noconfirm build.spec
          "${{ matrix.program }}" analyze --example cement --out "$RUNNER_TEMP/out"
      # An artifact's own zip would lose the links and the permission to run.
      - run: tar -czf "softmode-$RUNNER_OS.tar.gz" -C dist "${{ matrix.built }}"
      - uses: actions/upload-artifact@v4
        with:
          name: softmode-${{ runner.os }}
          path: softmode-*.tar.gz
