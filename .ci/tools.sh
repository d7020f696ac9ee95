# Sourced by the checks that need more than the host's Rust. What they fetch or build is kept in
# $cache, outside the checkout, and no system package is installed or removed.
cache=${BT_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bt-ci}
mkdir -p "$cache"

fail() {
  echo "error: $*" >&2
  exit 1
}

# Runs rustup. It gets a minute at most where there is a fallback.
try_rustup() {
  command -v rustup >/dev/null || return 1
  if command -v micromamba >/dev/null; then timeout 60 rustup "$@"; else rustup "$@"; fi
}

# Usage: conda_install FOLDER PACKAGE..
conda_install() {
  local folder=$1
  shift
  [ ! -f "$folder/.complete" ] || return 0
  command -v micromamba >/dev/null || fail "cannot get $*: install it, or micromamba"
  rm -rf "$folder"
  micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@" >/dev/null
  touch "$folder/.complete"
}

# Usage: need_targets TARGET..
# Lets cargo build for each target with rustup's library. Failing that, wasm gets conda-forge's, as
# it needs `std`, and the others get `core` built from source.
need_targets() {
  local version sysroot target missing=() unbuilt=()
  version=$(rustc -V | cut -d' ' -f2)
  sysroot=$cache/sysroot-$version
  for target; do [ -d "$(rustc --print target-libdir --target "$target")" ] || missing+=("$target"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  # The folder is there only if rustup has failed before.
  if [ ! -d "$sysroot" ] && try_rustup target add "${missing[@]}"; then return 0; fi

  for target in "${missing[@]}"; do
    local root=$sysroot
    if [[ $target = wasm32-* ]]; then
      root=$sysroot/$target
      conda_install "$root" --no-deps "rust-std-$target=$version"
    elif [ ! -d "$sysroot/lib/rustlib/$target/lib" ]; then
      unbuilt+=("$target")
    fi
    export "CARGO_TARGET_$(tr a-z- A-Z_ <<<"$target")_RUSTFLAGS=--sysroot=$root"
  done
  [ ${#unbuilt[@]} -gt 0 ] || return 0
  echo "rustup cannot add ${unbuilt[*]}, so core is built from source"
  conda_install "$sysroot/source" --no-deps "rust-src=$version"
  mkdir -p "$sysroot/seed/src"
  printf '[package]\nname = "seed"\nedition = "2021"\n[workspace]\n' >"$sysroot/seed/Cargo.toml"
  echo '#![no_std]' >"$sysroot/seed/src/lib.rs"
  RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Cembed-bitcode=yes \
    __CARGO_TESTS_ONLY_SRC_ROOT="$sysroot/source/lib/rustlib/src/rust/library" \
    cargo build --quiet --release -Zbuild-std=core "${unbuilt[@]/#/--target=}" \
    --manifest-path "$sysroot/seed/Cargo.toml" --target-dir "$sysroot/seed/target"
  for target in "${unbuilt[@]}"; do
    mkdir -p "$sysroot/lib/rustlib/$target/new"
    cp "$sysroot/seed/target/$target/release/deps/"lib{core,compiler_builtins}-*.{rlib,rmeta} "$sysroot/lib/rustlib/$target/new"
    mv "$sysroot/lib/rustlib/$target/"{new,lib}
  done
}

# Puts qemu-system-arm on PATH. Debian's packages are unpacked, as installing them can remove a newer qemu-utils.
need_qemu() {
  ! command -v qemu-system-arm >/dev/null || return 0
  local root=$cache/qemu packages
  if [ ! -x "$root/bin/qemu-system-arm" ]; then
    command -v apt-get >/dev/null || fail "install qemu-system-arm"
    mkdir -p "$root"/{bin,debs,lists/partial}
    local apt=(apt-get -qq -o "Dir::State::Lists=$root/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    apt+=(-o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    packages=$("${apt[@]}" install --simulate --no-install-recommends qemu-system-arm | awk '$1 == "Inst" { print $2 }')
    # shellcheck disable=SC2086
    (cd "$root/debs" && "${apt[@]}" download $packages)
    for package in "$root"/debs/*.deb; do dpkg -x "$package" "$root"; done
    local libraries
    libraries=$(printf '%s:' "$root"/{usr/,}lib/*-linux-gnu)
    printf '#!/bin/sh\nLD_LIBRARY_PATH="%s" exec "%s" "$@"\n' "${libraries%:}" "$root/usr/bin/qemu-system-arm" >"$root/bin/qemu-system-arm"
    chmod +x "$root/bin/qemu-system-arm"
  fi
  PATH=$root/bin:$PATH
}

# Usage: with_rust VERSION COMMAND..
with_rust() {
  local version=$1 bin
  shift
  local rustup_home=$cache/rustup conda=$cache/rust-$version
  if [ ! -f "$conda/.complete" ] && bin=$(
    export RUSTUP_HOME=$rustup_home
    RUSTUP_AUTO_INSTALL=0 rustup which --toolchain "$version" rustc 2>/dev/null || {
      try_rustup --quiet toolchain install "$version" --profile minimal --no-self-update >/dev/null &&
        rustup which --toolchain "$version" rustc
    }
  ); then
    bin=$(dirname "$bin")
  else
    conda_install "$conda" "rust=$version"
    bin=$conda/bin
  fi
  [[ $("$bin/rustc" -V) = "rustc $version "* ]] || fail "$bin/rustc is not Rust $version"
  PATH=$bin:$PATH "$@"
}
