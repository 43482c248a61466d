//! The shapes that models are built from. Unless it says otherwise, a shape stands on the origin: centred
//! in X and Z, rising from y = 0.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::mesh::{Mesh, Shape, Vertex};

/// A smooth sheet through `point(column, row)`, seen from the side where columns run right and rows up.
pub fn sheet(columns: usize, rows: usize, point: impl Fn(usize, usize) -> Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for row in 0..rows {
        for column in 0..columns {
            mesh.push_face(&[(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| point(column + i, row + j)));
        }
    }
    mesh.smoothed().with_grain_uvs()
}

/// A rectangle centred on the origin and facing +Z, that shows the part of a texture from `from` to `to`.
pub fn panel(width: f32, height: f32, from: Vec2, to: Vec2) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.push_polygon(&[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| Vertex {
        position: vec3((x - 0.5) * width, (y - 0.5) * height, 0.0),
        normal: Vec3::Z,
        uv: from + (to - from) * vec2(x, 1.0 - y),
    }));
    mesh
}

/// A rectangle centred on the origin and facing +Z.
pub fn pane(width: f32, height: f32) -> Mesh {
    panel(width, height, Vec2::ZERO, vec2(width, height))
}

/// A convex outline, anticlockwise in XY, drawn out equally to both sides along Z.
pub fn prism(outline: &[(f32, f32)], depth: f32) -> Mesh {
    let front: Vec<_> = outline.iter().map(|&(x, y)| vec3(x, y, depth / 2.0)).collect();
    let behind = |point: Vec3| point.with_z(-point.z);
    let mut mesh = Mesh::default();
    mesh.push_face(&front);
    mesh.push_face(&front.iter().rev().copied().map(behind).collect::<Vec<_>>());
    for (&from, &to) in front.iter().zip(front.iter().cycle().skip(1)) {
        mesh.push_face(&[from, behind(from), behind(to), to]);
    }
    mesh.with_world_uvs()
}

/// A sharp-edged box, for what is too thin or too far off for a bevel to show.
pub fn block(width: f32, height: f32, depth: f32) -> Mesh {
    let x = width / 2.0;
    prism(&[(-x, 0.0), (x, 0.0), (x, height), (-x, height)], depth).with_grain_uvs()
}

/// A sharp-edged box between two corners, with its texture lined up with the world.
pub fn span(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Mesh {
    let (min, max) = (min.into(), max.into());
    let size = max - min;
    block(size.x, size.y, size.z).moved(min.midpoint(max).with_y(min.y)).with_world_uvs()
}

/// A box with its edges eased, as a joiner leaves them.
pub fn slab(width: f32, height: f32, depth: f32) -> Mesh {
    rounded(width, height, depth, 0.005)
}

/// A box with edges of the given radius.
pub fn rounded(width: f32, height: f32, depth: f32, radius: f32) -> Mesh {
    let half = vec3(width, height, depth) / 2.0;
    let radius = radius.min(half.min_element() * 0.95);
    let steps = 1 + usize::from(radius > 0.02) + usize::from(radius > 0.05);
    // A sphere cut into octants, which are pushed out to the corners.
    let vertex = |column: usize, row: usize| {
        let (quadrant, upper) = (column / (steps + 1) % 4, row / (steps + 1));
        let part = |index: usize| (index % (steps + 1)) as f32 / steps as f32;
        let around = (quadrant as f32 + part(column)) * FRAC_PI_2;
        let up = (upper as f32 - 1.0 + part(row)) * FRAC_PI_2;
        let exact = |value: f32| if value.abs() < 1e-5 { 0.0 } else { value };
        let normal = vec3(around.sin() * up.cos(), up.sin(), around.cos() * up.cos()).map(exact);
        let (x, z) = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)][quadrant];
        let corner = vec3(x, upper as f32 * 2.0 - 1.0, z) * (half - radius);
        Vertex { position: corner + normal * radius + Vec3::Y * half.y, normal, uv: Vec2::ZERO }
    };
    let (mut mesh, top) = (Mesh::default(), 2 * steps + 1);
    for row in 0..top {
        for column in 0..4 * (steps + 1) {
            mesh.push_polygon(&[(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| vertex(column + i, row + j)));
        }
    }
    mesh.push_polygon(&[0, 1, 2, 3].map(|quadrant| vertex(quadrant * (steps + 1), top)));
    mesh.push_polygon(&[3, 2, 1, 0].map(|quadrant| vertex(quadrant * (steps + 1), 0)));
    mesh.with_grain_uvs()
}

/// Raises the size of `value` to a power and keeps its sign. Powers under 1 square off a circle.
pub fn signed_power(value: f32, power: f32) -> f32 {
    if value.abs() < 1e-5 { 0.0 } else { value.abs().powf(power).copysign(value) }
}

/// A skin over level rings, each `(half width, half depth, y)`, listed up the outside and down the inside.
/// A `roundness` of 1 makes them ellipses, and smaller values make them squarer.
pub fn loft(rings: &[(f32, f32, f32)], roundness: f32, sides: usize) -> Mesh {
    sheet(sides, rings.len() - 1, |side, ring| {
        let (half_width, half_depth, y) = rings[ring];
        let (sin, cos) = ((side % sides) as f32 / sides as f32 * TAU).sin_cos();
        vec3(half_width * signed_power(sin, roundness), y, half_depth * signed_power(cos, roundness))
    })
}

/// How many of the limits a size is over. Larger things get more sides.
fn count_exceeded(size: f32, limits: &[f32]) -> usize {
    limits.iter().filter(|&&limit| size > limit).count()
}

/// A profile of `(radius, y)`, spun about Y with a chosen number of sides.
pub fn lathe_with_sides(profile: &[(f32, f32)], sides: usize) -> Mesh {
    loft(&profile.iter().map(|&(radius, y)| (radius, radius, y)).collect::<Vec<_>>(), 1.0, sides)
}

/// A profile of `(radius, y)`, listed up the outside and down the inside, spun about Y.
pub fn lathe(profile: &[(f32, f32)]) -> Mesh {
    let widest = profile.iter().fold(0.0, |widest, point| point.0.max(widest));
    let sides = 8 + 4 * count_exceeded(widest, &[0.03, 0.08, 0.16, 0.25, 0.35]);
    lathe_with_sides(profile, sides)
}

/// A cylinder with its top edge eased.
pub fn disc(radius: f32, height: f32) -> Mesh {
    let ease = (height.min(radius) * 0.3).min(0.006);
    lathe(&[(0.0, 0.0), (radius, 0.0), (radius, height - ease), (radius - ease, height), (0.0, height)])
}

/// An ellipsoid of the given radii, centred on the origin.
pub fn ellipsoid(x: f32, y: f32, z: f32) -> Mesh {
    let rows = 4 + count_exceeded(x.max(y).max(z), &[0.025, 0.035, 0.06, 0.1]);
    let ring = |row: usize| {
        let (sin, cos) = (row as f32 / rows as f32 * PI).sin_cos();
        (sin.max(0.0), -cos)
    };
    lathe_with_sides(&(0..=rows).map(ring).collect::<Vec<_>>(), rows * 2 - 2).scaled(x, y, z).with_grain_uvs()
}

/// A sphere centred on the origin.
pub fn ball(radius: f32) -> Mesh {
    ellipsoid(radius, radius, radius)
}

/// A sphere centred on the origin, with a chosen number of sides.
pub fn sphere_with_sides(radius: f32, sides: usize) -> Mesh {
    let rows = sides.div_ceil(2);
    let ring = |row: usize| {
        let (sin, cos) = (row as f32 / rows as f32 * PI).sin_cos();
        (sin.max(0.0) * radius, -cos * radius)
    };
    let mut mesh = lathe_with_sides(&(0..=rows).map(ring).collect::<Vec<_>>(), sides);
    mesh.vertices_mut().for_each(|vertex| vertex.normal = vertex.position.normalize());
    mesh
}

/// A ring of round bar, lying level and centred on the origin.
pub fn torus(radius: f32, bar: f32, sides: usize) -> Mesh {
    let section = [0, 1, 2, 3, 4, 5, 0].map(|step| Vec2::from_angle(step as f32 * TAU / 6.0) * bar);
    lathe_with_sides(&section.map(|point| (radius + point.x, point.y)), sides)
}

/// A boxed cushion, lying flat: plump in the middle and soft at the edges.
pub fn cushion(width: f32, height: f32, depth: f32) -> Mesh {
    let ring = |row: usize| {
        let (sin, cos) = (row as f32 / 8.0 * PI).sin_cos();
        let reach = signed_power(sin, 0.22) / 2.0;
        (width * reach, depth * reach, (1.0 - signed_power(cos, 0.65)) * height / 2.0)
    };
    loft(&(0..=8).map(ring).collect::<Vec<_>>(), 0.2, 16)
}

/// A pillow with a seam and pointed corners, standing on its edge and facing +Z.
pub fn pillow(width: f32, height: f32, thickness: f32) -> Mesh {
    const STEPS: [f32; 7] = [-1.0, -0.85, -0.5, 0.0, 0.5, 0.85, 1.0];
    let face = sheet(6, 6, |column, row| {
        let (u, v) = (STEPS[column], STEPS[row]);
        let drawn_in = |across: f32| 0.92 + 0.08 * across * across;
        let fullness = ((1.0 - u * u) * (1.0 - v * v)).powf(0.45);
        vec3(u * drawn_in(v) * width, (v * drawn_in(u) + 1.0) * height, fullness * thickness) / 2.0
    });
    face.front_and_back()
}

/// A closed tube along a path, whose radius goes evenly from `start` to `end`.
pub fn tapered_tube(path: &[Vec3], start: f32, end: f32) -> Mesh {
    sided_tube(path, start, end, 6 + 2 * count_exceeded(start.max(end), &[0.0135]))
}

pub fn sided_tube(path: &[Vec3], start: f32, end: f32, sides: usize) -> Mesh {
    let last = path.len() - 1;
    let heading = |i: usize| (path[(i + 1).min(last)] - path[i.saturating_sub(1)]).normalize();
    // Carrying one frame along the path keeps the tube from twisting.
    let mut frames = vec![Quat::from_rotation_arc(Vec3::Y, heading(0))];
    for i in 1..=last {
        frames.push(Quat::from_rotation_arc(heading(i - 1), heading(i)) * frames[i - 1]);
    }
    let point = |side: usize, i: usize| {
        let (sin, cos) = ((side % sides) as f32 / sides as f32 * TAU).sin_cos();
        path[i] + frames[i] * vec3(sin, 0.0, cos) * (start + (end - start) * i as f32 / last as f32)
    };
    let mut mesh = sheet(sides, last, point);
    mesh.push_face(&(0..sides).rev().map(|side| point(side, 0)).collect::<Vec<_>>());
    mesh.push_face(&(0..sides).map(|side| point(side, last)).collect::<Vec<_>>());
    mesh.with_grain_uvs()
}

/// A straight round bar.
pub fn rod(from: impl Into<Vec3>, to: impl Into<Vec3>, radius: f32) -> Mesh {
    tapered_tube(&[from.into(), to.into()], radius, radius)
}

/// A round bar bent smoothly inside the corners of a path.
pub fn bent_rod(corners: &[[f32; 3]], radius: f32) -> Mesh {
    let corners: Vec<_> = corners.iter().copied().map(Vec3::from).collect();
    let path = cut_corners(&corners);
    tapered_tube(&if radius > 0.01 { cut_corners(&path) } else { path }, radius, radius)
}

/// One step of Chaikin's curve, keeping both ends.
fn cut_corners(path: &[Vec3]) -> Vec<Vec3> {
    let cuts =
        path.windows(3).flat_map(|three| [three[1].lerp(three[0], 0.25), three[1].lerp(three[2], 0.25)]);
    [path[0]].into_iter().chain(cuts).chain([path[path.len() - 1]]).collect()
}

/// A round tapered leg from a level foot at `(x, z)` on the floor up to `top`.
pub fn leg((x, z): (f32, f32), top: [f32; 3], radius: f32) -> Mesh {
    let (foot, height) = (radius * 0.6, top[1]);
    let profile = [(0.0, 0.0), (foot, 0.0), (radius, height), (0.0, height)];
    let lean = vec3(top[0] - x, 0.0, top[2] - z) / height;
    lathe_with_sides(&profile, 8).warped(|point| point + lean * point.y).at(x, 0.0, z)
}

/// A rectangular bar between two points.
pub fn beam(from: impl Into<Vec3>, to: impl Into<Vec3>, width: f32, thickness: f32) -> Mesh {
    let from = from.into();
    let along = to.into() - from;
    let bar = slab(width, along.length(), thickness);
    bar.pitched(along.angle_between(Vec3::Y).to_degrees())
        .turned(along.x.atan2(along.z).to_degrees())
        .moved(from)
}

/// Four bars that frame an upright opening facing +Z. The width and height are outside sizes.
pub fn frame(width: f32, height: f32, bar: f32, depth: f32) -> Mesh {
    let stiles = block(bar, height, depth).at((width - bar) / 2.0, 0.0, 0.0).left_and_right();
    stiles.and(block(width - 2.0 * bar, bar, depth).stack(2, height - bar))
}
