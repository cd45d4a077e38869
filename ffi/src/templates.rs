//! Templates, sets of them, and the matcher for successive frames.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use tapsight::template::{NamedHits, Reason, Scales};
use tapsight::{FindOptions, Hit, Matcher, Rect, Template, TemplateSet};

use crate::boundary::{self, Versioned, call, make, required};
use crate::frame::{ts_frame, ts_rect};
use crate::status::{Failure, Result, ts_status};

/// A near miss is drawn differently, as with other text on the same button.
pub const TS_MISS_SHAPE: u32 = 1;
/// A near miss has the right shape, but is greyed, dimmed or recoloured.
pub const TS_MISS_COLOR: u32 = 2;
/// A near miss would be a hit, but its size is outside the scales that were searched.
pub const TS_MISS_SCALE: u32 = 3;

/// How to search. A field left at 0 has its default, and so has every field where a function is given null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_find_options {
    /// `sizeof(ts_find_options)`.
    pub struct_size: u32,
    /// The least size on screen over the template's own: 0.5. For a known scale, set both to it.
    pub min_scale: f32,
    /// The greatest: 2.
    pub max_scale: f32,
    /// The least score of a hit: 0.8.
    pub threshold: f32,
    /// Search only here. All zero for the whole frame.
    pub region: ts_rect,
    /// Not 0 to find greyed, dimmed and tinted twins too.
    pub ignore_color: u32,
}

// SAFETY: `repr(C)`, its size comes first, and all of its fields may be zero.
unsafe impl Versioned for ts_find_options {}

/// The pointer is null or valid for the call.
unsafe fn read_options(options: *const ts_find_options) -> Result<FindOptions> {
    let usual = FindOptions::default();
    if options.is_null() {
        return Ok(usual);
    }
    // SAFETY: this function's own contract.
    let given = unsafe { boundary::read(options, "options") }?;
    let or = |value: f32, default: f32| if value == 0.0 { default } else { value };
    Ok(FindOptions {
        scale: Scales { min: or(given.min_scale, usual.scale.min), max: or(given.max_scale, usual.scale.max) },
        region: Some(Rect::from(given.region)).filter(|region| *region != Rect::default()),
        threshold: or(given.threshold, usual.threshold),
        ignore_color: given.ignore_color != 0,
    })
}

/// One occurrence of a template.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ts_hit {
    /// The template's name in its set, or "". It is valid until the hits are freed.
    pub name: *const c_char,
    /// The whole template's box.
    pub rect: ts_rect,
    /// From 0 to 1, where 1 is a perfect match.
    pub score: f32,
    /// The occurrence's size over the template's.
    pub scale: f32,
}

impl From<Hit> for ts_hit {
    fn from(hit: Hit) -> Self {
        Self { name: c"".as_ptr(), rect: hit.rect.into(), score: hit.score, scale: hit.scale }
    }
}

/// A list of hits: by name, and best first within a name.
#[derive(Default)]
pub struct ts_hits {
    hits: Vec<ts_hit>,
    /// What the hits' names point into.
    names: Vec<CString>,
    /// The same hits, to draw.
    pub(crate) named: NamedHits,
}

impl From<NamedHits> for ts_hits {
    fn from(named: NamedHits) -> Self {
        let mut all = Self::default();
        for (name, hits) in named.iter().filter(|(_, hits)| !hits.is_empty()) {
            // Names come from C strings and file names, and neither can hold a zero.
            all.names.push(CString::new(name.as_str()).unwrap_or_default());
            let name = all.names[all.names.len() - 1].as_ptr();
            all.hits.extend(hits.iter().map(|&hit| ts_hit { name, ..hit.into() }));
        }
        Self { named, ..all }
    }
}

/// How many hits there are. 0 for null.
#[unsafe(no_mangle)]
pub extern "C" fn ts_hits_count(hits: Option<&ts_hits>) -> usize {
    hits.map_or(0, |hits| hits.hits.len())
}

/// The array of hits, which is valid until they are freed. Null for null.
#[unsafe(no_mangle)]
pub extern "C" fn ts_hits_items(hits: Option<&ts_hits>) -> *const ts_hit {
    hits.map_or(std::ptr::null(), |hits| hits.hits.as_ptr())
}

/// Frees a list of hits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_hits_free(hits: *mut ts_hits) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(hits) }
}

/// A picture to look for.
pub struct ts_template(Template);

/// Copies `image` as a template. Its alpha, if it has one, is the mask. Free the result with `ts_template_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_template_new(
    image: *const ts_frame,
    out: Option<&mut MaybeUninit<*mut ts_template>>,
) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || Ok(ts_template(Template::new(&unsafe { ts_frame::view(image, "image") }?)?)))
}

/// Finds every occurrence. With none, the list is empty. Free it with `ts_hits_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_template_find_all(
    wanted: Option<&ts_template>,
    frame: *const ts_frame,
    options: *const ts_find_options,
    out: Option<&mut MaybeUninit<*mut ts_hits>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let (frame, options) = unsafe { (ts_frame::view(frame, "frame")?, read_options(options)?) };
        Ok(NamedHits::from([(String::new(), required(wanted, "wanted")?.0.find_all(&frame, &options)?)]).into())
    })
}

/// Gives the place that came closest, and a `TS_MISS_*`. `TS_NOT_FOUND` where there is a hit, or nothing comes close.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_template_near_miss(
    wanted: Option<&ts_template>,
    frame: *const ts_frame,
    options: *const ts_find_options,
    place: Option<&mut MaybeUninit<ts_hit>>,
    reason: Option<&mut MaybeUninit<u32>>,
) -> ts_status {
    call(|| {
        // SAFETY: the header's contract.
        let (frame, options) = unsafe { (ts_frame::view(frame, "frame")?, read_options(options)?) };
        let (place, reason) = (required(place, "place")?, required(reason, "reason")?);
        let miss = required(wanted, "wanted")?.0.near_miss(&frame, &options)?.ok_or_else(Failure::not_found)?;
        place.write(miss.place.into());
        reason.write(match miss.reason {
            Reason::Shape => TS_MISS_SHAPE,
            Reason::Color => TS_MISS_COLOR,
            Reason::Scale => TS_MISS_SCALE,
        });
        Ok(())
    })
}

/// Frees a template. Sets that were made from it stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_template_free(wanted: *mut ts_template) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(wanted) }
}

/// Named templates that share the work on a frame. Where two explain the same place, the better one gets it.
pub struct ts_template_set(TemplateSet);

/// Makes a set of `count` names and as many templates. Free the result with `ts_template_set_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_template_set_new(
    names: *const *const c_char,
    templates: *const Option<&ts_template>,
    count: usize,
    out: Option<&mut MaybeUninit<*mut ts_template_set>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let (names, templates) =
            unsafe { (boundary::array(names, count, "names")?, boundary::array(templates, count, "templates")?) };
        let named = names.iter().zip(templates).map(|(&name, &template)| {
            // SAFETY: the header's contract.
            Ok((unsafe { boundary::text(name, "a name") }?, required(template, "a template")?.0.clone()))
        });
        Ok(ts_template_set(TemplateSet::new(named.collect::<Result<Vec<_>>>()?)?))
    })
}

/// Reads a folder of pictures, each named by its path there without the extension. Free the result with
/// `ts_template_set_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_template_set_load(
    folder: *const c_char,
    out: Option<&mut MaybeUninit<*mut ts_template_set>>,
) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || Ok(ts_template_set(tapsight::load_templates(unsafe { boundary::text(folder, "folder") }?)?)))
}

/// Finds every occurrence of every template. Free the list with `ts_hits_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_template_set_find_all(
    set: Option<&ts_template_set>,
    frame: *const ts_frame,
    options: *const ts_find_options,
    out: Option<&mut MaybeUninit<*mut ts_hits>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let (frame, options) = unsafe { (ts_frame::view(frame, "frame")?, read_options(options)?) };
        Ok(required(set, "set")?.0.find_all(&frame, &options)?.into())
    })
}

/// Frees a set. Matchers that were made from it stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_template_set_free(set: *mut ts_template_set) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(set) }
}

/// Follows a set from frame to frame. What it remembers saves time, and never changes an answer.
pub struct ts_matcher(Matcher);

/// Makes a matcher. Free the result with `ts_matcher_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_matcher_new(
    set: Option<&ts_template_set>,
    options: *const ts_find_options,
    out: Option<&mut MaybeUninit<*mut ts_matcher>>,
) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || Ok(ts_matcher(Matcher::new(required(set, "set")?.0.clone(), unsafe { read_options(options) }?)?)))
}

/// Like `ts_template_set_find_all`, but searches only the pixels that changed. Free the list with `ts_hits_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_matcher_find_all(
    matcher: Option<&mut ts_matcher>,
    frame: *const ts_frame,
    out: Option<&mut MaybeUninit<*mut ts_hits>>,
) -> ts_status {
    // SAFETY: the header's contract.
    make(out, || Ok(required(matcher, "matcher")?.0.find_all(&unsafe { ts_frame::view(frame, "frame") }?)?.into()))
}

/// Lists one of those hits, or none where there are none. It tries the last places and the learnt scale first. Free
/// the list with `ts_hits_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_matcher_find_any(
    matcher: Option<&mut ts_matcher>,
    frame: *const ts_frame,
    out: Option<&mut MaybeUninit<*mut ts_hits>>,
) -> ts_status {
    make(out, || {
        // SAFETY: the header's contract.
        let found = required(matcher, "matcher")?.0.find_any(&unsafe { ts_frame::view(frame, "frame") }?)?;
        Ok(NamedHits::from_iter(found.map(|(name, hit)| (name.to_owned(), vec![hit]))).into())
    })
}

/// The device's scale, as learnt from the latest hits. 0 before the first hit, and for null.
#[unsafe(no_mangle)]
pub extern "C" fn ts_matcher_scale(matcher: Option<&ts_matcher>) -> f32 {
    matcher.and_then(|matcher| matcher.0.scale()).unwrap_or(0.0)
}

/// Frees a matcher.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_matcher_free(matcher: *mut ts_matcher) {
    // SAFETY: the header's contract.
    unsafe { boundary::free(matcher) }
}
