//! A texture's image, which stays packed as its file has it until someone needs every pixel.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128_with_seed;

/// Pixels in memory.
pub type Bitmap = image::RgbaImage;

/// An image that has been checked and summed up. Decoded, a large model's images would not all fit in memory.
pub struct TextureImage {
    pub size: [u32; 2],
    /// A hash of the image's size and pixels.
    pub hash: u128,
    pub least_alpha: u8,
    /// Pixels from all over it, [`Self::SAMPLES_A_SIDE`] each way. An image that is no larger is here whole.
    pub samples: Bitmap,
    /// The image's own file, if that is a PNG or a JPEG, which an export can pass on as it is.
    pub file: Option<Arc<[u8]>>,
    decode: Box<dyn Fn() -> Bitmap + Send + Sync>,
}

impl TextureImage {
    pub const SAMPLES_A_SIDE: u32 = 128;

    /// `decode` gives `pixels` again.
    pub fn new(
        pixels: &Bitmap,
        file: Option<Arc<[u8]>>,
        decode: impl Fn() -> Bitmap + Send + Sync + 'static,
    ) -> Self {
        let (size, side) = (<[u32; 2]>::from(pixels.dimensions()), Self::SAMPLES_A_SIDE);
        // Each sample is moved by some eighths of a step, so that a regular pattern is not always met at the same place.
        let jittered =
            |at: u32, other: u32, size: u32| (8 * at + (3 * other + 5 * at) % 8) * size / (8 * side);
        let sample = |x, y| *pixels.get_pixel(jittered(x, y, size[0]), jittered(y, x, size[1]));
        Self {
            size,
            hash: xxh3_128_with_seed(pixels, size[0].into()),
            least_alpha: pixels.as_chunks().0.iter().map(|&[_, _, _, alpha]| alpha).min().unwrap_or(u8::MAX),
            samples: if size[0].max(size[1]) <= side {
                pixels.clone()
            } else {
                Bitmap::from_fn(side, side, sample)
            },
            file,
            decode: Box::new(decode),
        }
    }

    /// Decodes it, which is too slow to do in a frame.
    pub fn pixels(&self) -> Bitmap {
        (self.decode)()
    }
}
