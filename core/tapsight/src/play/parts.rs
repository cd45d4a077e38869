//! The parts of a run that need a download or a network, as each interface asks for them.

use tapsight_protocol::Model;

use super::{Chooser, Setup};
use crate::Result;

/// The default OCR, which is loaded when text is first read.
#[cfg(feature = "models")]
pub fn default_text() -> std::sync::Arc<dyn crate::text::ReadText> {
    std::sync::Arc::new(on_demand::Text)
}

impl Setup {
    /// The same with the [`default_text`].
    #[cfg(feature = "models")]
    pub fn reading_text(self) -> Self {
        Self { text: Some(default_text()), ..self }
    }

    /// The same with the default embedder, which is loaded when a replay first needs it. A run that reads no text
    /// loads no model.
    #[cfg(feature = "models")]
    pub(crate) fn healing(self) -> Result<Self> {
        if self.text.is_none() || self.embedder.is_some() {
            return Ok(self);
        } else if !self.pack.galleries.is_empty() {
            return self.identifying(false);
        }
        Ok(Self { embedder: Some(crate::identity::Embedder::new(std::sync::Arc::new(on_demand::Pictures))), ..self })
    }

    /// The same with the default embedder, if the pack has galleries or `characters` are to be found. Where its model
    /// cannot be had, galleries go unused, and characters are an error.
    #[cfg(feature = "models")]
    pub fn identifying(self, characters: bool) -> Result<Self> {
        let embedder = match (characters || !self.pack.galleries.is_empty()).then(crate::identity::embedder) {
            Some(Err(_)) if !characters => None,
            embedder => embedder.transpose()?,
        };
        Ok(Self { embedder, characters, ..self })
    }
}

/// A run that only plays a board neither downloads nor loads a model.
#[cfg(feature = "models")]
mod on_demand {
    use crate::identity::{Embed, Features};
    use crate::models::{Dinov2, Precision};
    use crate::text::{ReadText, TextLine};
    use crate::{Frame, Rect, TextReader, VisionError};

    pub struct Pictures;

    impl Embed for Pictures {
        fn name(&self) -> String {
            Dinov2::shared(Precision::default()).map(|model| model.name()).unwrap_or_default()
        }

        fn features(&self, pictures: &[Frame<'_>]) -> Result<Vec<Features>, VisionError> {
            Dinov2::shared(Precision::default())?.features(pictures)
        }
    }

    pub struct Text;

    impl ReadText for Text {
        fn read_boxes(&self, frame: &Frame<'_>, boxes: &[Rect]) -> Result<Vec<TextLine>, VisionError> {
            TextReader::shared()?.read_boxes(frame, boxes)
        }

        fn find_boxes(&self, frame: &Frame<'_>) -> Result<Vec<Rect>, VisionError> {
            TextReader::shared()?.find_boxes(frame)
        }
    }
}

impl Chooser<'_> {
    /// The model with this name or at this URL, or with neither the built-in policy. `timeout` is in seconds.
    pub fn named(model: Option<String>, url: Option<String>, timeout: Option<f64>, images: bool) -> Result<Self> {
        if model.is_none() && url.is_none() {
            return Ok(Self::Policy);
        }
        chat_model(model.unwrap_or_default(), url, None, timeout, images).map(Self::Model)
    }

    /// The model, if it is one.
    pub fn into_model(self) -> Option<Box<dyn Model>> {
        if let Self::Model(model) = self { Some(model) } else { None }
    }
}

#[cfg(feature = "llm")]
pub fn chat_model(
    model: String,
    url: Option<String>,
    key: Option<String>,
    seconds: Option<f64>,
    images: bool,
) -> Result<Box<dyn Model>> {
    use crate::llm::{ChatModel, Options};

    let mut options = Options { model, url, key, images, ..Options::default() };
    if let Some(seconds) = seconds {
        let timeout = std::time::Duration::try_from_secs_f64(seconds).ok().filter(|timeout| !timeout.is_zero());
        let refusal = || crate::error::bad_input(format!("the model's time-out must be over 0 seconds: got {seconds}"));
        options.timeout = timeout.ok_or_else(refusal)?;
    }
    Ok(Box::new(ChatModel::new(options)?))
}

#[cfg(not(feature = "llm"))]
fn chat_model(_: String, _: Option<String>, _: Option<String>, _: Option<f64>, _: bool) -> Result<Box<dyn Model>> {
    Err(crate::VisionError::Model("this build has no client for chat models".into()).into())
}
