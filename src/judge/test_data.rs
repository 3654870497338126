//! Gives access to the bytes of an input, an output or an answer, wherever they are kept. "Clean text" is UTF-8 with LF
//! line ends and no byte-order mark, and "flaws" are the ways in which a text differs from that.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::streams::read_in_pieces;
use crate::base::files::{self, Hash, Key, ReadFrom};
use crate::base::text::{self, Excerpt, TextIssues};
use crate::base::{Cache, Cancel, Context, Diagnostic, Result, Size, platform};

/// A stream is held in memory, and may be endless. A file can be of any size.
const MAX_STREAM_SIZE: Size = Size::mib(256);

/// A handle to a file on disk or in memory. Cloning it does not copy the data.
#[derive(Clone, Debug)]
pub enum TestData {
    File(PathBuf),
    Memory(Arc<File>),
}

impl TestData {
    pub fn empty() -> Self {
        Self::File(platform::NULL_DEVICE.into())
    }

    pub fn of_bytes(bytes: &[u8]) -> Result<Self> {
        let mut file = files::memory_file()?;
        file.write_all(bytes).map(|()| Self::Memory(Arc::new(file))).trying_to("hold an input")
    }

    /// Takes a file that the user named, or standard input for `-`. Anything but a regular file is read into memory.
    pub fn given(path: &Path) -> Result<Self> {
        Self::given_within(path, MAX_STREAM_SIZE, "input")
    }

    /// Works like `given`, but refuses a stream as soon as it is longer than `limit`. `what` names it in the error.
    pub fn given_within(path: &Path, limit: Size, what: &str) -> Result<Self> {
        if path.is_file() {
            return Ok(Self::File(files::absolute(path)));
        }
        let mut copy = files::memory_file()?;
        read_in_pieces(path, &Cancel::default(), |piece| {
            copy.write_all(piece).trying_to("hold an input")?;
            if copy.metadata().is_ok_and(|so_far| so_far.len() > limit.0) {
                return Err(Diagnostic::error(format!("this {what} is over the limit of {limit}"))
                    .in_file(path)
                    .into());
            }
            Ok(())
        })?;
        let given = Self::Memory(Arc::new(copy));
        if path == Path::new("-") && io::stdin().is_terminal() {
            return Self::of_bytes(&platform::typed_text(given.bytes()?));
        }
        Ok(given)
    }

    /// Opens the data for a program to read from its start. That may take a copy, so the grader itself uses `shared`.
    pub fn open(&self) -> Result<File> {
        match self {
            Self::File(path) => File::open(path).on_path("read", path),
            Self::Memory(file) => platform::reopen_read_only(file).trying_to("read a file in memory"),
        }
    }

    /// Returns a handle whose position may be shared with other readers, so it must only be read at explicit offsets.
    pub fn shared(&self) -> Result<Arc<File>> {
        match self {
            // On Windows, the null device does not answer the questions that a file does.
            Self::File(path) if path == Path::new(platform::NULL_DEVICE) => files::memory_file().map(Arc::new),
            Self::File(_) => self.open().map(Arc::new),
            Self::Memory(file) => Ok(file.clone()),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Memory(_) => None,
        }
    }

    pub fn size(&self) -> Result<Size> {
        match self {
            Self::File(path) if path == Path::new(platform::NULL_DEVICE) => return Ok(Size(0)),
            Self::File(path) => path.metadata().on_path("read", path),
            Self::Memory(file) => file.metadata().trying_to("read a test"),
        }
        .map(|metadata| Size(metadata.len()))
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size()?.0 as usize);
        ReadFrom(&*self.shared()?, 0).read_to_end(&mut bytes).map(|_| bytes).trying_to("read a test")
    }

    pub fn excerpt(&self) -> Result<Excerpt> {
        Excerpt::of_file(&*self.shared()?).trying_to("read a test")
    }

    pub fn hash(&self) -> Result<Hash> {
        Hash::of_reader(ReadFrom(&*self.shared()?, 0)).trying_to("read a test")
    }

    /// Returns a copy with no white space at the end of any line or at the end of the text.
    pub fn trimmed(&self) -> Result<Self> {
        let bytes = self.bytes()?;
        let lines: Vec<&[u8]> =
            bytes.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
        Self::of_bytes(&lines.join(&b'\n'))
    }

    /// Returns the SHA-256 checksum in hexadecimal.
    pub fn sha256(&self) -> Result<String> {
        let mut file = self.open()?;
        let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
        while let count @ 1.. = file.read(&mut buffer).trying_to("read a test")? {
            hasher.update(&buffer[..count]);
        }
        Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    pub fn flaws(&self) -> Result<TextIssues> {
        TextIssues::of(&*self.shared()?).trying_to("read a test")
    }

    pub fn in_a_code_page(&self) -> Result<Option<Vec<u8>>> {
        text::is_in_a_code_page(&*self.shared()?).trying_to("read a test")?.then(|| self.bytes()).transpose()
    }

    /// If this is text in a code page, returns it as UTF-8. The encoding is a guess, so the result may only give a
    /// second chance to a program that has failed on the bytes as they are.
    pub fn decoded(&self) -> Result<Option<Self>> {
        let text = self.in_a_code_page()?.and_then(|bytes| text::decode(&bytes));
        text.map(|text| Self::of_bytes(text.as_bytes())).transpose()
    }

    pub fn copy_to(&self, path: &Path) -> Result<()> {
        let mut source = self.open()?;
        File::create(path).and_then(|mut target| io::copy(&mut source, &mut target)).map(drop).on_path("write", path)
    }

    /// Returns the same text with these flaws removed. A file's clean copy is kept in the cache.
    pub fn without(&self, flaws: TextIssues, cache: &Cache) -> Result<Self> {
        if flaws.is_clean() {
            return Ok(self.clone());
        }
        let source = self.shared()?;
        let write = |target: &File| {
            let mut target = BufWriter::new(target);
            text::write_clean(&source, flaws, &mut target).and_then(|()| target.flush())
        };
        if let Self::Memory(_) = self {
            let copy = files::memory_file()?;
            return write(&copy).map(|()| Self::Memory(Arc::new(copy))).trying_to("clean a text");
        }
        let key = Key::new("clean text").add_hash(self.hash()?).clone();
        let entry = cache.entry(&key, &Cancel::default(), |folder| {
            File::create(folder.join("text")).and_then(|file| write(&file)).on_path("write in", folder)
        })?;
        Ok(Self::File(entry.folder.join("text")))
    }
}
