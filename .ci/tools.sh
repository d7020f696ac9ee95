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
  local log
  log=$(micromamba create --yes --prefix "$folder" --channel conda-forge "$@" 2>&1) || fail "cannot get $*: $log"
  touch "$folder/.complete"
}

# Usage: rustup_targets TARGET.. Says whether the toolchain has them all, or rustup could add them.
rustup_targets() {
  local target missing=()
  for target; do [ -d "$(rustc --print target-libdir --target "$target")" ] || missing+=("$target"); done
  # The sysroot is there only if rustup has failed before.
  [ ${#missing[@]} = 0 ] || { [ ! -d "$(own_sysroot)" ] && try_rustup target add "${missing[@]}"; }
}

own_sysroot() { echo "$cache/sysroot-$(rustc -V | cut -d' ' -f2)"; }

# Usage: need_targets CRATES TARGET..
# Lets cargo build for each target, with rustup's library or else with CRATES built from source.
need_targets() {
  local crates=$1 sysroot target unbuilt=()
  shift
  ! rustup_targets "$@" || return 0
  sysroot=$(own_sysroot)
  for target; do
    [ -d "$sysroot/lib/rustlib/$target/lib" ] || unbuilt+=("$target")
    export "CARGO_TARGET_$(tr a-z- A-Z_ <<<"$target")_RUSTFLAGS=--sysroot=$sysroot"
  done
  [ ${#unbuilt[@]} -gt 0 ] || return 0
  echo "rustup cannot add ${unbuilt[*]}, so $crates is built from source"
  conda_install "$sysroot/source" --no-deps "rust-src=${sysroot##*-}"
  mkdir -p "$sysroot/seed/src"
  printf '[package]\nname = "seed"\nedition = "2021"\n[workspace]\n' >"$sysroot/seed/Cargo.toml"
  echo '#![no_std]' >"$sysroot/seed/src/lib.rs"
  RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Cembed-bitcode=yes \
    __CARGO_TESTS_ONLY_SRC_ROOT="$sysroot/source/lib/rustlib/src/rust/library" \
    cargo build --quiet --release "-Zbuild-std=$crates" "${unbuilt[@]/#/--target=}" \
    --manifest-path "$sysroot/seed/Cargo.toml" --target-dir "$sysroot/seed/target"
  for target in "${unbuilt[@]}"; do
    mkdir -p "$sysroot/lib/rustlib/$target/new"
    cp "$sysroot/seed/target/$target/release/deps/"lib*.{rlib,rmeta} "$sysroot/lib/rustlib/$target/new"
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
