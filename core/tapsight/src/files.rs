//! Pictures to and from files. The format is told by content, never by a file's name.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError, ImageFormat, ImageReader};

use crate::frame::check_size;
use crate::{Error, Frame, Image, PixelFormat, Result, RowOrder};

/// More than the largest allowed picture takes with no compression at all.
const MAX_FILE_MIB: u64 = 1024;
/// Enough of a file to tell its format, so that a wrong file is refused before it is read.
const MAGIC_BYTES: u64 = 16;
/// Past the limit that a text file's reader has.
const TEXT_BYTES: u64 = 2 << 20;

/// Reads a PNG, JPEG, WebP or BMP file, upright, as 8-bit gray, RGB or RGBA.
pub fn load(path: impl AsRef<Path>) -> Result<Image> {
    let path = path.as_ref();
    let image = read(path).and_then(|bytes| decode_bytes(&bytes));
    image.map_err(|Cause(cause)| Error::Decode { name: path.display().to_string(), cause })
}

/// Like [`load`], for a file's contents.
pub fn decode(bytes: &[u8]) -> Result<Image> {
    decode_bytes(bytes).map_err(|Cause(cause)| Error::Decode { name: "the encoded image".into(), cause })
}

/// The bytes of a file that a person wrote, for the pack's reader. A wrong file is read only far enough to be refused.
pub fn read_written(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(TEXT_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}

/// The bytes of a file, unless it has over `mib` MiB.
pub fn read_within(path: impl AsRef<Path>, mib: u64) -> io::Result<Vec<u8>> {
    read_on(File::open(path)?, Vec::new(), mib)
}

/// Writes a file, and any folders above it, so that a kill, a power cut or a full disk leaves the old or the new.
pub fn write_whole(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    Ok(tapsight_runs::write_whole(path, bytes)?)
}

/// Writes a PNG, whatever the file is called.
pub fn save_png(frame: &Frame<'_>, path: impl AsRef<Path>) -> Result<()> {
    Ok(tapsight_runs::write_output(path.as_ref(), &encode_png(frame))?)
}

/// A frame as a PNG file's contents, compressed for speed.
pub fn encode_png(frame: &Frame<'_>) -> Vec<u8> {
    let (format, color) = match frame.format() {
        PixelFormat::Gray => (PixelFormat::Gray, ExtendedColorType::L8),
        PixelFormat::Rgba => (PixelFormat::Rgba, ExtendedColorType::Rgba8),
        // BGRA comes from captures, whose fourth byte is often zero and would make the picture invisible.
        PixelFormat::Rgb | PixelFormat::Bgr | PixelFormat::Bgra => (PixelFormat::Rgb, ExtendedColorType::Rgb8),
    };
    let layout = (frame.format(), frame.order(), frame.stride());
    let pixels = if layout == (format, RowOrder::TopDown, frame.width() * format.bytes()) {
        Cow::Borrowed(frame.bytes())
    } else {
        Cow::Owned(frame.convert(format).into_bytes())
    };
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up)
        .write_image(&pixels, frame.width() as u32, frame.height() as u32, color)
        .expect("a frame's size suits PNG, and writing to memory cannot fail");
    png
}

/// Why a picture cannot be read, before it is known what to call the picture.
struct Cause(String);

const CUT_OFF: &str = "the image is cut off";

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self(if error.kind() == io::ErrorKind::UnexpectedEof { CUT_OFF.into() } else { error.to_string() })
    }
}

impl From<ImageError> for Cause {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) => error.into(),
            ImageError::Limits(_) => Self("the image is too large".into()),
            error => Self(format!("the image is damaged or cut off ({})", error.to_string().trim_end())),
        }
    }
}

impl From<crate::VisionError> for Cause {
    fn from(error: crate::VisionError) -> Self {
        Self(error.to_string())
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Cause> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(MAGIC_BYTES).read_to_end(&mut bytes)?;
    format_of(&bytes)?;
    Ok(read_on(file, bytes, MAX_FILE_MIB)?)
}

/// `bytes`, and the rest of the file that they began.
fn read_on(file: File, mut bytes: Vec<u8>, mib: u64) -> io::Result<Vec<u8>> {
    let limit = mib << 20;
    // A pipe has no length to ask for, so the read is bounded too.
    let fits = file.metadata()?.len() <= limit
        && file.take(limit + 1).read_to_end(&mut bytes).map(|_| bytes.len())? as u64 <= limit;
    if fits { Ok(bytes) } else { Err(io::Error::other(format!("it is over the limit of {mib} MiB"))) }
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, Cause> {
    match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP | ImageFormat::Bmp)) => Ok(format),
        _ if bytes.is_empty() => Err(Cause("it is empty".into())),
        _ => Err(Cause("it is not a PNG, JPEG, WebP or BMP image".into())),
    }
}

fn decode_bytes(bytes: &[u8]) -> Result<Image, Cause> {
    let format = format_of(bytes)?;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize)?;
    if is_cut_off(bytes, format) {
        return Err(Cause(CUT_OFF.into()));
    }
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    let (width, height, color) = (image.width() as usize, image.height() as usize, image.color());
    let (pixels, format) = match (color.has_alpha(), color.has_color()) {
        (true, _) => (image.into_rgba8().into_raw(), PixelFormat::Rgba),
        (false, true) => (image.into_rgb8().into_raw(), PixelFormat::Rgb),
        (false, false) => (image.into_luma8().into_raw(), PixelFormat::Gray),
    };
    Ok(Image::new(pixels, width, height, format)?)
}

/// The JPEG and WebP decoders make up what is missing, and half a screenshot must not pass for a whole one.
fn is_cut_off(bytes: &[u8], format: ImageFormat) -> bool {
    match (format, bytes) {
        (ImageFormat::Jpeg, _) => !jpeg_reaches_its_end(bytes),
        (ImageFormat::WebP, [_, _, _, _, a, b, c, d, rest @ ..]) => {
            rest.len() < u32::from_le_bytes([*a, *b, *c, *d]) as usize
        }
        _ => false,
    }
}

/// Follows the markers to the end-of-image. Segments are stepped over, because a thumbnail in one has an end too.
fn jpeg_reaches_its_end(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [] => return false,
            [0xFF, 0xD9, ..] => return true,
            [0xFF, 0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
        };
    }
}
