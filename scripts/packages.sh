# shellcheck shell=bash
# Installing what a Debian or Ubuntu system lacks. Sourced by the other scripts.

say() {
  echo "${0##*/}: $*" >&2
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    say "this needs root, and there is no sudo. As root, run: $*"
    return 1
  fi
}

# Installs those of the named packages that are missing.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian or Ubuntu, so make sure that you have the equivalents of: $*"
    return
  fi
  local package missing=()
  for package; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  say "installing ${missing[*]}"
  as_root apt-get update -qq >&2 || say "the package lists could not all be updated; trying those at hand"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

has_new_enough_rust() {
  local have
  have=$(rustc --version 2>/dev/null | cut -d ' ' -f 2) && [ -n "$have" ] && command -v cargo >/dev/null &&
    printf '%s\n' "$1" "$have" | sort -C -V
}

# A linker, and the Rust that Cargo.toml asks for. The distributions' own is too old, so it comes by rustup.
need_rust() {
  local wanted
  wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$1/Cargo.toml")
  need_packages gcc libc6-dev
  has_new_enough_rust "$wanted" && return
  PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  has_new_enough_rust "$wanted" && return
  say "installing Rust $wanted for this user, with rustup"
  if ! command -v rustup >/dev/null; then
    need_packages curl ca-certificates
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none >&2
  fi
  rustup toolchain install "$wanted" --profile minimal --component clippy,rustfmt >&2
  export RUSTUP_TOOLCHAIN=$wanted
}
