# Makes and tests the wheels and downloads. A tag such as v1.2.3 attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  make:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, as a download runs on no older C library than it was made with.
          - { system: linux, runner: ubuntu-22.04 }
          - { system: linux, runner: ubuntu-22.04-arm }
          - { system: windows, runner: windows-2022 }
          - { system: windows, runner: windows-11-arm }
          - { system: macos, runner: macos-15-intel }
          - { system: macos, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "14.0"
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: matrix.system == 'linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y freedoom xvfb libegl1 libgl1 libgl1-mesa-dri libx11-dev libgl-dev
      - run: python tools/package.py ${{ matrix.system }}
      - name: Test the download
        # Without CI, a test that needs Freedoom is skipped where that is not installed.
        run: env -u CI python tools/run.py pytest tests/cli/test_downloads.py
        env:
          BSPFORGE_DOWNLOADS: ${{ matrix.system }}
      - name: Make and test the wheels
        run: |
          rm -rf build
          python -m pip install cibuildwheel==4.4.0
          python -m cibuildwheel --output-dir wheelhouse
          mv wheelhouse/*.whl dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  attach:
    if: github.ref_type == 'tag'
    needs: make
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
