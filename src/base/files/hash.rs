//! Tells whether content has changed, by hashes or, where they cost too much, by stamps of a file's metadata.

use std::fmt;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::{Context, Result, platform};

/// A BLAKE3 hash. It is displayed and serialised in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hash(blake3::Hash);

impl Hash {
    pub fn of_reader(reader: impl Read) -> io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(reader)?.finalize()))
    }

    pub fn of_file(path: &Path) -> Result<Self> {
        File::open(path).and_then(Self::of_reader).on_path("read", path)
    }

    pub fn leading_bits(self) -> u64 {
        self.0.as_bytes()[..8].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl From<Hash> for String {
    fn from(hash: Hash) -> Self {
        hash.to_string()
    }
}

impl TryFrom<String> for Hash {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self).map_err(|_| "a hash is 64 hexadecimal digits")
    }
}

/// Builds a hash, such as a cache key, from parts. Each is prefixed with its length, so `ab`, `c` and `a`, `bc` differ.
#[derive(Clone)]
pub struct Key {
    hasher: blake3::Hasher,
    /// What kind of thing the key identifies. It is part of the hash, and the debug log shows it.
    pub purpose: &'static str,
}

impl Key {
    pub fn new(purpose: &'static str) -> Self {
        let mut key = Self { hasher: blake3::Hasher::new(), purpose };
        key.add(purpose);
        key
    }

    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        let part = part.as_ref();
        self.hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        self
    }

    /// Adds serialized data without its names, so that renaming a field or a type changes no key.
    pub fn add_data(&mut self, data: &impl Serialize) -> &mut Self {
        self.add(postcard::to_stdvec(data).expect("keys are made of plain values"))
    }

    pub fn add_path(&mut self, path: &Path) -> &mut Self {
        self.add(path.as_os_str().as_encoded_bytes())
    }

    pub fn add_hash(&mut self, hash: Hash) -> &mut Self {
        self.add(hash.0.as_bytes())
    }

    pub fn finish(&self) -> Hash {
        Hash(self.hasher.finalize())
    }
}

/// Returns a fingerprint of a file's identity, size and time of last change. It stands in for a hash where files are
/// too large or too many to read.
pub fn stamp(metadata: &Metadata) -> String {
    let (seconds, nanoseconds) = platform::last_change(metadata);
    format!("{}:{}:{seconds}.{nanoseconds}", platform::file_number(metadata), metadata.len())
}

pub fn stamp_of(path: &Path) -> String {
    fs::metadata(path).map_or_else(|_| "missing".to_owned(), |metadata| stamp(&metadata))
}
