//! Templates from files and folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use tapsight_pack::MAX_TEMPLATE_PIXELS;

use crate::error::bad_file;
use crate::pack::PICTURE_ENDINGS;
use crate::{Result, Template, TemplateSet, files, threads};

/// Far more than any game has. A folder with more is the wrong folder.
const MAX_TEMPLATES: usize = 10_000;

/// Reads one template. An error names the file.
pub fn load_template(path: impl AsRef<Path>) -> Result<Template> {
    let image = files::load(&path)?;
    Template::new(&image.frame()).map_err(|cause| bad_file(path.as_ref(), cause))
}

/// Reads every picture in `folder` and the folders inside it, except hidden ones. A template's name is its path there
/// without the extension, such as `shop/buy`.
pub fn load_templates(folder: impl AsRef<Path>) -> Result<TemplateSet> {
    let folder = folder.as_ref();
    let pixels = AtomicUsize::new(0);
    let count = |more: usize| match pixels.fetch_add(more, Ordering::Relaxed) + more > MAX_TEMPLATE_PIXELS {
        true => {
            Err(bad_file(folder, format!("it is over the limit of {} megapixels", MAX_TEMPLATE_PIXELS / 1_000_000)))
        }
        false => Ok(()),
    };
    let templates = threads::map(&pictures_in(folder)?, |(name, path)| {
        let template = count(0).and_then(|()| load_template(path))?;
        count(template.image().width() * template.image().height()).map(|()| (name.clone(), template))
    });
    TemplateSet::new(templates.into_iter().collect::<Result<Vec<_>>>()?).map_err(|cause| bad_file(folder, cause))
}

/// The name and path of each picture, in order. There is at least one.
pub(crate) fn pictures_in(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut named = Vec::new();
    list(folder, "", &[], &mut named)?;
    if named.is_empty() {
        return Err(bad_file(folder, "the folder has no PNG, JPEG, WebP or BMP files"));
    }
    named.sort();
    Ok(named)
}

/// `above` has the real paths of the folders that led here, so that a link back to one of them is not followed.
fn list(folder: &Path, prefix: &str, above: &[&Path], named: &mut Vec<(String, PathBuf)>) -> Result<()> {
    let real = folder.canonicalize().map_err(|cause| bad_file(folder, cause))?;
    if above.contains(&&*real) {
        return Ok(());
    }
    let above = [above, &[&real]].concat();
    for entry in fs::read_dir(folder).map_err(|cause| bad_file(folder, cause))? {
        let entry = entry.map_err(|cause| bad_file(folder, cause))?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if name.starts_with('.') {
            continue;
        }
        if path.is_dir() {
            list(&path, &format!("{prefix}{name}/"), &above, named)?;
        } else if let Some((stem, extension)) = name.rsplit_once('.')
            && is_picture(extension)
        {
            named.push((format!("{prefix}{stem}"), path));
        }
        if named.len() > MAX_TEMPLATES {
            return Err(bad_file(folder, format!("there are over {MAX_TEMPLATES} pictures")));
        }
    }
    Ok(())
}

pub(crate) fn is_picture(extension: &str) -> bool {
    PICTURE_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(extension))
}
