//! `include_dir!` does not tell Cargo which folders it has read.

fn main() {
    println!("cargo::rerun-if-changed=../../wit");
    println!("cargo::rerun-if-changed=../../plugins/sdk");
}
