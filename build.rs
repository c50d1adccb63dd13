//! Hashes the embedded adapter once, so that no run has to.

use sha2::{Digest, Sha256};

fn main() -> std::io::Result<()> {
    let adapter = "models/adapter.safetensors";
    let hash: String = Sha256::digest(std::fs::read(adapter)?).iter().map(|byte| format!("{byte:02x}")).collect();
    println!("cargo::rerun-if-changed={adapter}");
    println!("cargo::rustc-env=CORBEL_ADAPTER_SHA256={hash}");
    Ok(())
}
