use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use glam::UVec2;
use image::RgbaImage;
use rustc_hash::FxHashMap;
use tilewright_level::{Code, Color, Definitions, Diagnostic, ImageFile, ImageId, Located};

/// The most pixels in one image: 16384×8192.
pub const MAX_IMAGE_PIXELS: u64 = 1 << 27;
/// The most pixels in all images of a map or an LDtk project, which take four bytes each.
const MAX_PIXELS_IN_ALL: u64 = 1 << 30;

/// The decoded images of one set of [`Definitions`].
#[derive(Clone, Debug, Default)]
pub struct Images(Vec<Option<Arc<RgbaImage>>>);

impl Images {
    /// An image's pixels, unless it is missing or broken. While a file stays the same, the same
    /// [`Decoder`] gives the same `Arc`.
    pub fn get(&self, id: ImageId) -> Option<&Arc<RgbaImage>> {
        self.0.get(id.0)?.as_ref()
    }
}

/// Decodes images, and remembers enough to do so once for each version of a file. It keeps no
/// pixels alive, and threads can share it.
#[derive(Debug, Default)]
pub struct Decoder(Mutex<FxHashMap<(Arc<Path>, Option<Color>), Decoded>>);

#[derive(Clone, Debug)]
struct Decoded {
    /// While these are alive, they need no hashing.
    bytes: Weak<[u8]>,
    size: UVec2,
    content_hash: u64,
    pixels: Weak<RgbaImage>,
}

impl Decoder {
    /// Decodes a project's images, and reports those that are broken.
    pub fn decode(&self, definitions: &Definitions, diagnostics: &mut Vec<Diagnostic>) -> Images {
        if let Some(fault) = too_many_pixels(definitions) {
            diagnostics.push(fault);
            return Images::default();
        }
        let pixels = |file: &Located<ImageFile>| {
            let bytes = file.bytes.as_ref()?;
            let known = self.known(file, bytes).and_then(|known| known.upgrade());
            known.or_else(|| {
                self.decode_file(file, bytes).map_err(|fault| diagnostics.push(fault)).ok()
            })
        };
        Images(definitions.images.iter().map(pixels).collect())
    }

    /// Only reports the broken ones, which is free for a file that has decoded before.
    pub fn verify(&self, definitions: &Definitions, diagnostics: &mut Vec<Diagnostic>) {
        if let Some(fault) = too_many_pixels(definitions) {
            diagnostics.push(fault);
            return;
        }
        for file in &definitions.images {
            if let Some(bytes) =
                file.bytes.as_ref().filter(|bytes| self.known(file, bytes).is_none())
            {
                diagnostics.extend(self.decode_file(file, bytes).err());
            }
        }
    }

    fn known(&self, file: &ImageFile, bytes: &Arc<[u8]>) -> Option<Weak<RgbaImage>> {
        let known = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&(file.path.clone(), file.color_key))
            .cloned()?;
        let same_bytes =
            || known.bytes.ptr_eq(&Arc::downgrade(bytes)) || known.content_hash == hash(bytes);
        // A drawing's pixels depend on its size too.
        (known.size == file.size && same_bytes()).then_some(known.pixels)
    }

    fn decode_file(
        &self,
        file: &Located<ImageFile>,
        bytes: &Arc<[u8]>,
    ) -> Result<Arc<RgbaImage>, Diagnostic> {
        let name = file.path.display();
        if file.size.as_u64vec2().element_product() > MAX_IMAGE_PIXELS {
            let message =
                format!("the number of pixels in `{name}` is past the limit of {MAX_IMAGE_PIXELS}");
            return Err(Diagnostic::new(Code::OverLimit, &file.source, message));
        }
        let mut pixels = crate::formats::decode(bytes, file).map_err(|error| {
            Diagnostic::new(
                Code::BadImage,
                &file.source,
                format!("`{name}` does not decode: {error}"),
            )
            .with_help("save it as PNG")
        })?;
        if let Some(key) = file.color_key {
            pixels
                .pixels_mut()
                .filter(|pixel| pixel.0[..3] == key.to_array()[..3])
                .for_each(|pixel| pixel.0[3] = 0);
        }
        let pixels = Arc::new(pixels);
        let entry = Decoded {
            bytes: Arc::downgrade(bytes),
            size: file.size,
            content_hash: hash(bytes),
            pixels: Arc::downgrade(&pixels),
        };
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert((file.path.clone(), file.color_key), entry);
        Ok(pixels)
    }
}

/// One small file can be many large images, since each colour key makes another.
fn too_many_pixels(definitions: &Definitions) -> Option<Diagnostic> {
    let mut sum = 0;
    let first_past =
        definitions.images.iter().filter(|file| file.bytes.is_some()).find(|file| {
            let pixels = file.size.as_u64vec2().element_product();
            // A larger one has a fault of its own, and is never decoded.
            sum += if pixels <= MAX_IMAGE_PIXELS { pixels } else { 0 };
            sum > MAX_PIXELS_IN_ALL
        })?;
    let message =
        format!("the number of pixels in all images is past the limit of {MAX_PIXELS_IN_ALL}");
    Some(Diagnostic::new(Code::OverLimit, &first_past.source, message))
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    hasher.finish()
}
