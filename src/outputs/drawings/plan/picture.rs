//! A plan as pixels.

use tiny_skia::{Color, FillRule, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

use super::Plan;
use crate::model::Bitmap;
use crate::outputs::drawings::layers::LayerStyle;

/// The picture's longer side, in pixels.
const LONG_SIDE: f32 = 640.0;
/// A line is this many metres wide for each millimetre of its width on paper.
const METRES_PER_MM: f32 = 0.11;
/// The background colour, as RGBA.
const BACKGROUND: u32 = 0xd9dcd6ff;

pub fn draw(plan: &Plan) -> Option<Bitmap> {
    let [low, high] = plan.corners;
    let scale = LONG_SIDE / (high - low).max_element();
    let size = ((high - low) * scale).ceil().as_uvec2();
    let transform = Transform::from_translate(-low.x, -low.y).post_scale(scale, scale);
    let colour = |rgba: u32| {
        let [r, g, b, a] = rgba.to_be_bytes();
        (a > 0).then(|| Color::from_rgba8(r, g, b, a))
    };
    let mut pixels = Pixmap::new(size.x, size.y)?;
    pixels.fill(colour(BACKGROUND)?);
    for shape in &plan.shapes {
        let LayerStyle { fill, stroke, stroke_width, .. } = shape.layer.style();
        let (mut path, mut paint) = (PathBuilder::new(), Paint::default());
        for line in &shape.lines {
            path.move_to(line[0].x, line[0].y);
            line[1..].iter().for_each(|point| path.line_to(point.x, point.y));
        }
        let Some(path) = path.finish() else { continue };
        if let Some(fill) = colour(fill) {
            paint.set_color(fill);
            pixels.fill_path(&path, &paint, FillRule::Winding, transform, None);
        }
        if let Some(stroke) = colour(stroke) {
            paint.set_color(stroke);
            // The picture is seen small, so its lines are bolder than the sheet's.
            let stroke = Stroke {
                width: (stroke_width * METRES_PER_MM).max(1.2 / scale),
                line_join: LineJoin::Bevel,
                ..Stroke::default()
            };
            pixels.stroke_path(&path, &paint, &stroke, transform, None);
        }
    }
    Bitmap::from_raw(size.x, size.y, pixels.take())
}
