//! A fingerprint as bytes, and as text for JSON and YAML.
//!
//! Version 1 is `TSFP`, a version byte, the thumbnail's width and height as little-endian `u16`, and one zlib stream
//! that holds the thumbnail's brightness and then the red, green and blue of each cell, row by row.

use std::fmt;
use std::str::FromStr;

use base64::prelude::*;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{AREA, CELL, Fingerprint, LEAST_SIDE};
use crate::screen::plane::Plane;
use crate::{Error, Result};

const MAGIC: [u8; 4] = *b"TSFP";
const VERSION: u8 = 1;
/// zlib's usual balance of time and size.
const LEVEL: u8 = 6;

impl Fingerprint {
    /// The stored form, about 15 KB. Later releases open it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let [width, height] = [self.luma.width, self.luma.height].map(|side| (side as u16).to_le_bytes());
        let body = compress_to_vec_zlib(&[&self.luma.values, self.tints.as_flattened()].concat(), LEVEL);
        [&MAGIC[..], &[VERSION], &width, &height, &body].concat()
    }

    /// Opens what [`Fingerprint::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let rest = bytes.strip_prefix(&MAGIC).ok_or_else(|| bad("it does not start with TSFP"))?;
        let (&[version, w0, w1, h0, h1], body) = rest.split_first_chunk().ok_or_else(|| bad("it is cut off"))?;
        if version != VERSION {
            return Err(bad(format_args!("it has version {version}, and this release opens version {VERSION}")));
        }
        let [width, height] = [[w0, w1], [h0, h1]].map(|side| usize::from(u16::from_le_bytes(side)));
        if width.min(height) < LEAST_SIDE || width * height > 2 * AREA {
            return Err(bad(format_args!("no thumbnail is {width}x{height}")));
        }
        let length = width * height + 3 * (width / CELL) * (height / CELL);
        let whole = decompress_to_vec_zlib_with_limit(body, length).ok().filter(|values| values.len() == length);
        let mut values = whole.ok_or_else(|| bad("it is damaged or cut off"))?;
        let tints = values.split_off(width * height).as_chunks().0.to_vec();
        Ok(Self::from_parts(Plane { width, height, values }, tints))
    }
}

fn bad(cause: impl fmt::Display) -> Error {
    Error::BadInput(format!("bad fingerprint: {cause}"))
}

/// The stored form in Base64.
impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&BASE64_STANDARD.encode(self.to_bytes()))
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    /// Line breaks and spaces are ignored, because editors and YAML wrap a line this long.
    fn from_str(text: &str) -> Result<Self> {
        let text: String = text.trim_start_matches('\u{feff}').split_whitespace().collect();
        Self::from_bytes(&BASE64_STANDARD.decode(text).map_err(|cause| bad(format_args!("not Base64: {cause}")))?)
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Fingerprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
