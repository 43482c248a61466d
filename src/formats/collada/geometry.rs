//! COLLADA's triangles, strips, fans and polygons.

use anyhow::{Context, Result};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::xml::{Element, Library, children, count, descend, numbers};
use crate::formats::builder::{Corner, MeshBuilder, ModelBuilder, origin_near, triangulate_polygon};

/// A `<geometry>`, as a mesh for each of its primitives.
pub struct Geometry<'a> {
    /// Where the meshes' zero lies.
    pub origin: DVec3,
    /// The geometry's meshes, each with the symbol that an instance binds a material to.
    pub meshes: Vec<(usize, &'a str)>,
}

/// A `<source>`: numbers, taken a few at a time.
struct Source {
    values: Vec<f64>,
    first: usize,
    stride: usize,
}

/// One attribute of a primitive's corners.
#[derive(Clone, Copy)]
struct Input<'a> {
    source: &'a Source,
    /// Which of a corner's indices is its own.
    offset: usize,
}

/// A primitive's inputs, and the mesh that is made of them. A corner is a run of `stride` indices.
struct Primitive<'a> {
    positions: Input<'a>,
    normals: Option<Input<'a>>,
    uvs: Option<Input<'a>>,
    colours: Option<Input<'a>>,
    stride: usize,
    built: MeshBuilder,
}

pub fn read<'a>(
    geometry: Element<'a>,
    library: &Library<'a>,
    builder: &mut ModelBuilder,
) -> Result<Geometry<'a>> {
    let (mut origin, mut meshes) = (None, Vec::new());
    let Some(mesh) = descend(geometry, &["mesh"]) else {
        return Ok(Geometry { origin: DVec3::ZERO, meshes });
    };
    let sources = children(mesh, "source")
        .map(|source| Ok((source.attribute("id").unwrap_or_default(), Source::read(source)?)));
    let sources: FxHashMap<_, _> = sources.collect::<Result<_>>()?;
    let kinds = ["triangles", "polylist", "polygons", "tristrips", "trifans"];
    for element in mesh.children().filter(|element| kinds.contains(&element.tag_name().name())) {
        // The inputs of <vertices> all share the index of the one that names it.
        let mut inputs = Vec::new();
        for input in children(element, "input") {
            let offset = count(input, "offset").unwrap_or(0);
            match input.attribute("semantic") {
                Some("VERTEX") => {
                    let vertices = descend(mesh, &["vertices"])
                        .map_or_else(|| library.follow(input, "source", "vertices"), Ok)?;
                    inputs.extend(children(vertices, "input").map(|input| (input, offset)));
                }
                _ => inputs.push((input, offset)),
            }
        }
        let input = |semantic| {
            let &(input, offset) =
                inputs.iter().find(|(input, _)| input.attribute("semantic") == Some(semantic))?;
            Some(Input { source: sources.get(input.attribute("source")?.trim_start_matches('#'))?, offset })
        };
        let positions = input("POSITION").context("a mesh has no positions")?;
        let origin =
            *origin.get_or_insert(origin_near(positions.source.get(0).map_or(DVec3::ZERO, DVec3::from)));
        let symbol = element.attribute("material");
        let mut primitive = Primitive {
            positions,
            normals: input("NORMAL"),
            uvs: input("TEXCOORD"),
            colours: input("COLOR").filter(|_| symbol.is_none()),
            stride: 1 + inputs.iter().map(|&(_, offset)| offset).max().unwrap_or(0),
            built: MeshBuilder::about(origin),
        };
        primitive.read(element)?;
        meshes.extend(builder.add_mesh(primitive.built)?.map(|mesh| (mesh, symbol.unwrap_or_default())));
    }
    Ok(Geometry { origin: origin.unwrap_or_default(), meshes })
}

impl Source {
    fn read(source: Element) -> Result<Self> {
        let accessor = descend(source, &["technique_common", "accessor"]);
        Ok(Self {
            values: descend(source, &["float_array"]).map_or(Ok(Vec::new()), numbers)?,
            first: accessor.and_then(|accessor| count(accessor, "offset")).unwrap_or(0),
            stride: accessor.and_then(|accessor| count(accessor, "stride")).unwrap_or(3),
        })
    }

    fn get<const N: usize>(&self, index: i32) -> Option<[f64; N]> {
        self.values.get(self.first + usize::try_from(index).ok()? * self.stride..)?.first_chunk().copied()
    }
}

impl Input<'_> {
    fn at<const N: usize>(self, corner: &[i32]) -> Option<[f64; N]> {
        self.source.get(corner[self.offset])
    }
}

impl Primitive<'_> {
    fn read(&mut self, element: Element) -> Result<()> {
        for run in children(element, "p") {
            let indices = numbers::<i32>(run)?;
            let corners: Vec<_> = indices.chunks_exact(self.stride).collect();
            let mut threes = corners.windows(3).enumerate();
            match element.tag_name().name() {
                "triangles" => {
                    corners.as_chunks().0.iter().try_for_each(|&triangle| self.add_triangle(triangle))?
                }
                "tristrips" => {
                    threes.try_for_each(|(i, v)| self.add_triangle([v[0], v[1 + i % 2], v[2 - i % 2]]))?
                }
                "trifans" => threes.try_for_each(|(_, v)| self.add_triangle([corners[0], v[1], v[2]]))?,
                "polygons" => self.add_polygon(&corners, &[])?,
                _ => {
                    let mut rest = &corners[..];
                    for size in descend(element, &["vcount"]).map_or(Ok(Vec::new()), numbers::<usize>)? {
                        self.add_polygon(
                            rest.split_off(..size).context("a <polylist> has too few indices")?,
                            &[],
                        )?;
                    }
                }
            }
        }
        for with_holes in children(element, "ph") {
            let rings = children(with_holes, "p")
                .take(1)
                .chain(children(with_holes, "h"))
                .map(numbers::<i32>)
                .collect::<Result<Vec<_>>>()?;
            let (mut corners, mut starts) = (Vec::new(), Vec::new());
            for ring in rings.iter().filter(|ring| ring.len() >= 3 * self.stride) {
                starts.push(corners.len());
                corners.extend(ring.chunks_exact(self.stride));
            }
            self.add_polygon(&corners, starts.get(1..).unwrap_or_default())?;
        }
        Ok(())
    }

    /// `holes` are the places in `corners` where each hole's ring begins.
    fn add_polygon(&mut self, corners: &[&[i32]], holes: &[usize]) -> Result<()> {
        if let &[a, b, c] = corners {
            return self.add_triangle([a, b, c]);
        }
        let points = corners.iter().map(|corner| self.position(corner)).collect::<Result<Vec<_>>>()?;
        let triangles = triangulate_polygon(&points, holes)?;
        triangles.into_iter().try_for_each(|triangle| self.add_triangle(triangle.map(|i| corners[i])))
    }

    fn add_triangle(&mut self, corners: [&[i32]; 3]) -> Result<()> {
        corners.into_iter().try_for_each(|corner| {
            let corner = Corner {
                position: self.position(corner)?,
                normal: self.normals.and_then(|input| input.at(corner)).map(DVec3::from),
                uv: self.uvs.and_then(|input| input.at(corner)).map(DVec2::from),
                colour: self
                    .colours
                    .and_then(|input| input.at(corner))
                    .map(|rgb| DVec3::from(rgb).extend(1.0)),
            };
            self.built.push(corner)
        })
    }

    fn position(&self, corner: &[i32]) -> Result<DVec3> {
        self.positions.at(corner).map(DVec3::from).context("a face uses a vertex that does not exist")
    }
}
