//! Capture with `screencap`'s raw output, which spares the phone a slow PNG.

use std::io::{self, BufRead, Read};
use std::time::{Duration, Instant};

use flate2::bufread::GzDecoder;
use tapsight_protocol::DeviceError;
use tapsight_vision::frame::check_size;
use tapsight_vision::{Frame, PixelFormat};

use super::shell::{MAX_OUTPUT, Reply, Shell};
use super::viewport::Viewport;
use crate::Fallible;
use crate::ahead::Camera;

/// Width, height and format, and from Android 8.1 a colour space too.
const HEADERS: [usize; 2] = [12, 16];
/// Warnings before the picture are a few lines.
const MAX_WARNING_BYTES: usize = 8192;
/// Android's `PIXEL_FORMAT_` constants.
const RGBA_8888: u32 = 1;
const RGBX_8888: u32 = 2;
const RGB_888: u32 = 3;
const RGB_565: u32 = 4;
const BGRA_8888: u32 = 5;
const GZIP_MAGIC: u8 = 0x1F;
/// How soon it is noticed that a foldable has changed panels, when no input is made.
const VIEWPORT_LIFE: Duration = Duration::from_secs(2);
/// Compressing pays on USB 2 and Wi-Fi, and not on an emulator or for a noisy picture. So both ways are timed, and
/// the slower one is tried again after this many frames.
const RETRIAL: u32 = 64;

pub struct Shot {
    bytes: Vec<u8>,
    start: usize,
    format: PixelFormat,
    pub size: (usize, usize),
    pub viewport: Viewport,
}

impl Shot {
    pub fn frame(&self) -> Frame<'_> {
        Frame::packed(&self.bytes[self.start..], self.size.0, self.size.1, self.format).expect("its length was checked")
    }

    /// The picture is told from warning lines before it by a header that accounts for every byte after it.
    pub fn parse(mut bytes: Vec<u8>, viewport: Viewport) -> Fallible<Self> {
        let head = &bytes[..bytes.len().min(MAX_WARNING_BYTES)];
        let line_starts = (0..head.len()).filter(|&at| at == 0 || head[at - 1] == b'\n');
        let Some((mut start, size, code)) = line_starts.filter_map(|at| header(&bytes, at)).next() else {
            let said = String::from_utf8_lossy(head.split(|&byte| byte == 0).next().unwrap_or_default());
            let hint = "a locked screen or a secure window can forbid it";
            return Err(format!("screencap gave no picture ({hint}): {}", said.trim()).into());
        };
        let format = match code {
            RGB_565 => {
                (bytes, start) = (bytes[start..].as_chunks().0.iter().flat_map(|&pixel| widen(pixel)).collect(), 0);
                PixelFormat::Rgb
            }
            RGB_888 => PixelFormat::Rgb,
            BGRA_8888 => PixelFormat::Bgra,
            _ => {
                // Rounded corners and secure windows leave holes, and a saved frame must not be see-through.
                bytes[start..].as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
                PixelFormat::Rgba
            }
        };
        Ok(Self { bytes, start, format, size, viewport })
    }
}

/// Where the pixels start, their size and their format, if a header is at `at`.
fn header(bytes: &[u8], at: usize) -> Option<(usize, (usize, usize), u32)> {
    let &[width, height, code, ..] = bytes[at..].as_chunks().0 else { return None };
    let (size, code) =
        ((u32::from_le_bytes(width) as usize, u32::from_le_bytes(height) as usize), u32::from_le_bytes(code));
    check_size(size.0, size.1).ok()?;
    let depth = match code {
        RGBA_8888 | RGBX_8888 | BGRA_8888 => 4,
        RGB_888 => 3,
        RGB_565 => 2,
        _ => return None,
    };
    let start = bytes.len().checked_sub(size.0 * size.1 * depth)?;
    HEADERS.contains(&start.checked_sub(at)?).then_some((start, size, code))
}

fn widen(pixel: [u8; 2]) -> [u8; 3] {
    let pixel = u32::from(u16::from_le_bytes(pixel));
    [(11, 31), (5, 63), (0, 31)].map(|(shift, most)| ((((pixel >> shift) & most) * 255 + most / 2) / most) as u8)
}

pub struct Screencap {
    shell: Shell,
    /// The viewport, when it was asked, and the size of the frames since.
    known: Option<(Viewport, Instant, (usize, usize))>,
    /// The latest time of a compressed and of a plain capture. The first is `None` where the phone has no gzip.
    times: (Option<Duration>, Duration),
    count: u32,
}

impl Screencap {
    pub fn new(shell: Shell, has_gzip: bool) -> Self {
        Self { shell, known: None, times: (has_gzip.then_some(Duration::ZERO), Duration::ZERO), count: 0 }
    }

    fn fetch(&mut self, viewport: Viewport, expected_bytes: usize) -> Result<Vec<u8>, DeviceError> {
        self.count = self.count.wrapping_add(1);
        let compress = self.times.0.is_some_and(|time| (time <= self.times.1) != self.count.is_multiple_of(RETRIAL));
        let panel = viewport.panel.map_or(String::new(), |id| format!(" -d {id}"));
        let command = format!("screencap{panel}{}", if compress { " 2>&1 | gzip -1" } else { "" });
        let started = Instant::now();
        let bytes = self.shell.query_with(&command, |reply| read(reply, compress, expected_bytes))?;
        *(if compress { self.times.0.insert(Duration::ZERO) } else { &mut self.times.1 }) = started.elapsed();
        Ok(bytes)
    }
}

fn read(reply: Reply<'_>, compressed: bool, expected_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_bytes.min(MAX_OUTPUT));
    if compressed && reply.output.fill_buf()?[0] == GZIP_MAGIC {
        // Unpacked as it arrives, which hides that time behind the transfer.
        GzDecoder::new(&mut *reply.output).take(MAX_OUTPUT as u64).read_to_end(&mut bytes)?;
    }
    reply.finish(&mut bytes)?;
    Ok(bytes)
}

impl Camera for Screencap {
    type Shot = Shot;

    fn shoot(&mut self) -> Result<Shot, DeviceError> {
        let known = self.known.filter(|(_, asked, _)| asked.elapsed() < VIEWPORT_LIFE);
        let (viewport, mut asked) = match known {
            Some((viewport, asked, _)) => (viewport, asked),
            None => (Viewport::ask(&mut self.shell)?, Instant::now()),
        };
        let bytes = self.fetch(viewport, (viewport.logical.0 * viewport.logical.1) as usize * 4 + MAX_WARNING_BYTES)?;
        let mut shot = Shot::parse(bytes, viewport).map_err(|cause| self.shell.failed(cause))?;
        if known.is_some_and(|(_, _, size)| size != shot.size) {
            (shot.viewport, asked) = (Viewport::ask(&mut self.shell)?, Instant::now());
        }
        self.known = Some((shot.viewport, asked, shot.size));
        Ok(shot)
    }
}
