//! One file on its way, a piece at a time, so that none is ever whole in memory.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use quinn_proto::{Connection, ReadError, StreamId, WriteError};
use ring::digest::{self, SHA256};
use tempfile::NamedTempFile;

use crate::meeting::protocol::{SharedFile, finish_hash};
use crate::store;

const PIECE_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub struct Download {
    pub file: SharedFile,
    pub destination: PathBuf,
    pub bytes_come: Arc<AtomicU64>,
}

/// A file that cannot be read ends early, and the guest finds it short.
pub struct OutgoingFile {
    pub stream: Option<StreamId>,
    reader: Option<BufReader<File>>,
}

impl OutgoingFile {
    pub fn open(path: Option<&Path>) -> Self {
        let file = path.and_then(|path| File::open(path).ok());
        Self { stream: None, reader: file.map(|file| BufReader::with_capacity(PIECE_BYTES, file)) }
    }

    /// Writes what the stream will take. Returns whether it is done.
    pub fn write_to(&mut self, connection: &mut Connection) -> bool {
        self.stream = self.stream.or_else(|| connection.streams().open(quinn_proto::Dir::Uni));
        let Some(mut stream) = self.stream.map(|id| connection.send_stream(id)) else { return false };
        while let Some(reader) = &mut self.reader
            && let Ok(piece @ [_, ..]) = reader.fill_buf()
        {
            match stream.write(piece) {
                Ok(count) => reader.consume(count),
                Err(WriteError::Blocked) => return false,
                Err(_) => break,
            }
        }
        stream.finish().ok();
        true
    }
}

/// A file reaches its destination only once it is whole, and has the hash that was asked for.
pub struct IncomingFile {
    pub stream: Option<StreamId>,
    download: Download,
    draft: Option<NamedTempFile>,
    hash: digest::Context,
    size: u64,
}

impl IncomingFile {
    pub fn new(download: Download) -> Self {
        Self { stream: None, download, draft: None, hash: digest::Context::new(&SHA256), size: 0 }
    }

    /// Takes what has come. Returns whether that is all.
    pub fn read_from(&mut self, connection: &mut Connection) -> Result<bool> {
        self.stream = self.stream.or_else(|| connection.streams().accept(quinn_proto::Dir::Uni));
        let Some(mut stream) = self.stream.map(|id| connection.recv_stream(id)) else { return Ok(false) };
        let (mut chunks, mut bytes) = (stream.read(true)?, Vec::new());
        let has_ended = loop {
            match chunks.next(usize::MAX) {
                Ok(Some(chunk)) => bytes.extend_from_slice(&chunk.bytes),
                end => break !matches!(end, Err(ReadError::Blocked)),
            }
        };
        _ = chunks.finalize();

        let Download { file, destination, bytes_come } = &self.download;
        self.size += bytes.len() as u64;
        ensure!(self.size <= file.size, "it is larger than the host said");
        self.hash.update(&bytes);
        bytes_come.store(self.size, Ordering::Relaxed);
        let folder = store::folder_of(destination);
        let new_draft = || fs::create_dir_all(folder).and_then(|()| NamedTempFile::new_in(folder));
        let mut draft = self
            .draft
            .take()
            .map_or_else(new_draft, Ok)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        draft.write_all(&bytes)?;
        if has_ended {
            ensure!(
                finish_hash(self.hash.clone().finish()) == file.hash,
                "it has changed on the host, or has gone"
            );
            draft.persist(destination)?;
        } else {
            self.draft = Some(draft);
        }
        Ok(has_ended)
    }
}
