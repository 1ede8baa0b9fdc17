//! SHA-256 digests, in hexadecimal.

use serde::Serialize;
use sha2::{Digest, Sha256};
use std::hash::Hasher;

/// The digest of all that is hashed into it.
#[derive(Default)]
pub struct Digester(Sha256);

impl Digester {
    pub fn into_hex(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// Lengths and discriminants take 64 bits, as they may not on every machine.
impl Hasher for Digester {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn write_usize(&mut self, number: usize) {
        self.write(&(number as u64).to_le_bytes());
    }

    fn write_isize(&mut self, number: isize) {
        self.write(&(number as i64).to_le_bytes());
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().fold(0, |last_bytes, &byte| last_bytes << 8 | u64::from(byte))
    }
}

/// The digest of a value's compact JSON.
pub fn digest_of_json(value: &impl Serialize) -> String {
    let mut digester = Digester::default();
    digester.write(&serde_json::to_vec(value).expect("it has no keys but strings and numbers"));
    digester.into_hex()
}
