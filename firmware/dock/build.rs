//! Links with cortex-m-rt's script. The pump's build script says where `memory.x` is.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
}
