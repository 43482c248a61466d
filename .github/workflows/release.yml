name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    # The oldest system that is offered, so that the Linux binary runs on the most.
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install the Rust that Cargo.toml asks for
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup default "$version"
      - name: Build for Linux
        run: |
          sudo apt-get update && sudo apt-get install -y libasound2-dev libudev-dev
          cargo build --release --locked --features sound,gamepad
          target/release/roomwalk walk house
          mkdir roomwalk-linux-x86_64 packed
          cp -r target/release/roomwalk README.md LICENSE docs roomwalk-linux-x86_64
          tar -czf packed/roomwalk-linux-x86_64.tar.gz roomwalk-linux-x86_64
      - name: Build for Windows
        run: scripts/windows && cp target/roomwalk-windows-x86_64.zip packed
      - uses: actions/upload-artifact@v4
        with:
          path: packed

  macos:
    runs-on: macos-14
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install the Rust that Cargo.toml asks for
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup default "$version"
      - name: Build for macOS, and run what needs no GPU
        run: |
          cargo build --release --locked --features sound,gamepad
          target/release/roomwalk walk house
          mkdir roomwalk-macos-arm64
          cp -r target/release/roomwalk README.md LICENSE docs roomwalk-macos-arm64
          tar -czf roomwalk-macos-arm64.tar.gz roomwalk-macos-arm64
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: roomwalk-macos-arm64.tar.gz

  windows:
    needs: build
    runs-on: windows-2022
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Run what needs no GPU
        run: |
          Expand-Archive roomwalk-windows-x86_64.zip .
          roomwalk-windows-x86_64/roomwalk.com walk house

  publish:
    if: github.ref_type == 'tag'
    needs: [windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes roomwalk-*
        env:
          GH_TOKEN: ${{ github.token }}
