//! A file's bytes, unpacked and within the size limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::Error;

pub(super) const MAX_FILE_BYTES: u64 = 1 << 30;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const TAR_MAGICS: [&[u8]; 2] = [b"ustar\0", b"ustar  \0"];
const TAR_MAGIC_OFFSET: usize = 257;

/// The bytes of a file as they are stored.
pub(crate) fn load(path: &Path) -> Result<Vec<u8>, Error> {
    let file = File::open(path).map_err(Error::Io)?;
    let size = file.metadata().map_err(Error::Io)?.len();
    if size > MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }
    // A pipe has no size, and a file may grow, so the limit is checked again.
    read_within(file, size as usize, MAX_FILE_BYTES, Error::Io)
}

/// Undoes gzip, which is recognised by content.
pub(super) fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    let bytes = if bytes.starts_with(GZIP_MAGIC) {
        let unpacked = MultiGzDecoder::new(bytes);
        read_within(unpacked, bytes.len(), MAX_FILE_BYTES, Error::Gzip)?.into()
    } else {
        Cow::Borrowed(bytes)
    };
    // An archive of tagged files would pass for one, with its headers as words.
    let header = bytes.get(TAR_MAGIC_OFFSET..).unwrap_or_default();
    if TAR_MAGICS.iter().any(|magic| header.starts_with(magic)) {
        return Err(Error::Archive);
    }
    Ok(bytes)
}

fn read_within(
    source: impl Read,
    expected: usize,
    limit: u64,
    failure: fn(io::Error) -> Error,
) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::with_capacity(expected);
    let mut source = source.take(limit + 1);
    source.read_to_end(&mut bytes).map_err(failure)?;
    if source.limit() == 0 {
        return Err(Error::TooLarge);
    }
    Ok(bytes)
}
