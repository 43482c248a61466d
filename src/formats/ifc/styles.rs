//! The surface styles that a file gives to shapes and to materials.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec3, Vec4};
use ifc_lite_core::IfcType;
use rustc_hash::FxHashMap;

use super::face_maps::{FaceMaps, face_colours};
use super::step::{Entities, Entity, EntityId};
use super::textures::{ImageSources, TextureSlots};

/// An index into [`Styles::all`].
pub type StyleId = usize;

const PAINT_ROUGHNESS: f32 = 0.8;
const METAL_ROUGHNESS: f32 = 0.35;

/// An `IfcSurfaceStyle`.
#[derive(Clone)]
pub struct Style {
    pub name: Option<Arc<str>>,
    /// sRGB, and opacity.
    pub colour: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub textures: TextureSlots,
}

/// One place where a product's body uses an item. Mapped items may use it in several, each with its own style.
#[derive(Clone)]
pub struct Occurrence {
    pub style: Option<StyleId>,
    /// The mapped items that place it, the outermost first.
    pub mappings: Vec<EntityId>,
}

/// All a file's styles, and what they are given to.
#[derive(Default)]
pub struct Styles {
    pub all: Vec<Style>,
    pub of_item: FxHashMap<EntityId, StyleId>,
    pub of_material: FxHashMap<EntityId, StyleId>,
    /// The face sets whose faces differ in colour, or have texture coordinates.
    pub face_maps: FxHashMap<EntityId, FaceMaps>,
    pub images: ImageSources,
}

impl Styles {
    pub fn read(entities: &Entities) -> Self {
        let mut styles = Self::default();
        let mut known = FxHashMap::default();
        for surface_style in entities.all(IfcType::IfcSurfaceStyle) {
            if let Some(style) = Style::read(entities, &surface_style, &mut styles.images) {
                known.insert(surface_style.id(), styles.add(style));
            }
        }
        let first_known =
            |known: &FxHashMap<_, _>, ids: Vec<EntityId>| ids.iter().find_map(|id| known.get(id).copied());
        // Each of these only wraps the one before, and stands for its style.
        for (class, list) in [
            (IfcType::IfcPresentationStyleAssignment, "Styles"),
            (IfcType::IfcStyledItem, "Styles"),
            (IfcType::IfcStyledRepresentation, "Items"),
            (IfcType::IfcMaterialDefinitionRepresentation, "Representations"),
        ] {
            for wrapper in entities.all(class) {
                let Some(style) = first_known(&known, wrapper.references(list)) else { continue };
                known.insert(wrapper.id(), style);
                if let Some(item) = wrapper.reference("Item") {
                    styles.of_item.entry(item).or_insert(style);
                } else if let Some(material) = wrapper.reference("RepresentedMaterial") {
                    styles.of_material.entry(material).or_insert(style);
                }
            }
        }
        styles.read_colour_maps(entities);
        styles.read_texture_maps(entities);
        styles
    }

    /// Faces that differ get their colours as vertex colours, over a white style.
    fn read_colour_maps(&mut self, entities: &Entities) {
        for map in entities.all(IfcType::IfcIndexedColourMap) {
            let (mut indices, opacity) = (map.numbers("ColourIndex"), map.number("Opacity").unwrap_or(1.0));
            let Some(item) = map.reference("MappedTo") else { continue };
            indices.dedup();
            if indices.len() > 1 {
                self.face_maps.entry(item).or_default().colours = Some(map.id());
                let style = self.add(Style::paint(colour_of(DVec3::ONE, opacity)));
                self.of_item.insert(item, style);
            } else if !self.of_item.contains_key(&item)
                && let Some(&Some(colour)) = face_colours(entities, &map).first()
            {
                let style = self.add(Style::paint(colour_of(colour, opacity)));
                self.of_item.insert(item, style);
            }
        }
    }

    /// A texture map names its pictures too, so its face set's style need not.
    fn read_texture_maps(&mut self, entities: &Entities) {
        for map in entities.all(IfcType::IfcIndexedTextureMap) {
            let Some(item) = map.reference("MappedTo") else { continue };
            self.face_maps.entry(item).or_default().texture.get_or_insert(map.id());
            let style = self.of_item.get(&item).map_or(Style::paint(Vec4::ONE), |&own| self.all[own].clone());
            if style.textures.iter().all(Option::is_none) {
                let textures = self.images.bind(entities, entities.follow_all(&map, "Maps"));
                let style = self.add(Style { textures, ..style });
                self.of_item.insert(item, style);
            }
        }
    }

    fn add(&mut self, style: Style) -> StyleId {
        self.all.push(style);
        self.all.len() - 1
    }

    /// The occurrences of each item in some representations, in the file's order. Each has the item's own style, or
    /// that of what it is made from, or that of the mapped item that places it.
    pub fn occurrences_in(
        &self,
        entities: &Entities,
        representations: &[EntityId],
    ) -> FxHashMap<EntityId, VecDeque<Occurrence>> {
        // ifc-lite builds less than this, and mapped items may be circular.
        const MAX_VISITED: usize = 1 << 21;
        const MAX_DEPTH: usize = 32;
        let (mut found, mut visited) = (FxHashMap::<_, VecDeque<_>>::default(), 0);
        let top = Occurrence { style: None, mappings: Vec::new() };
        let mut pending: Vec<_> = representations.iter().rev().map(|&id| (id, top.clone())).collect();
        while let Some((id, mut occurrence)) =
            pending.pop().filter(|_| !self.of_item.is_empty() && visited < MAX_VISITED)
        {
            let Some(class) = entities.file.class_of(id) else { continue };
            let own = self.of_item.get(&id).copied().or_else(|| self.of_source(entities, id));
            occurrence.style = own.or(occurrence.style);
            found.entry(id).or_default().push_back(occurrence.clone());
            let children = match class {
                IfcType::IfcMappedItem => "MappingSource",
                IfcType::IfcRepresentationMap => "MappedRepresentation",
                IfcType::IfcShapeRepresentation => "Items",
                _ => continue,
            };
            occurrence.mappings.extend((class == IfcType::IfcMappedItem).then_some(id));
            let parent = entities.get(id).filter(|_| occurrence.mappings.len() < MAX_DEPTH);
            let children = parent.map(|parent| parent.references(children)).unwrap_or_default();
            visited += children.len();
            pending.extend(children.into_iter().rev().map(|child| (child, occurrence.clone())));
        }
        found
    }

    /// The most common style of an item's shells, or that of the solid that it is cut from.
    fn of_source(&self, entities: &Entities, mut item: EntityId) -> Option<StyleId> {
        const MAX_DEPTH: usize = 256;
        const SOURCES: [(IfcType, &str); 5] = [
            (IfcType::IfcBooleanResult, "FirstOperand"),
            (IfcType::IfcCsgSolid, "TreeRootExpression"),
            (IfcType::IfcManifoldSolidBrep, "Outer"),
            (IfcType::IfcFaceBasedSurfaceModel, "FbsmFaces"),
            (IfcType::IfcShellBasedSurfaceModel, "SbsmBoundary"),
        ];
        for _ in 0..MAX_DEPTH {
            let class = entities.file.class_of(item)?;
            let (_, attribute) =
                SOURCES.into_iter().find(|(parent, _)| class.is_subtype_of(parent.clone()))?;
            let sources = entities.get(item)?.references(attribute);
            let mut styles: Vec<_> = sources.iter().filter_map(|source| self.of_item.get(source)).collect();
            styles.sort_unstable();
            if let Some(run) = styles.chunk_by(PartialEq::eq).max_by_key(|run| run.len()) {
                return Some(*run[0]);
            }
            item = *sources.first()?;
        }
        None
    }
}

impl Style {
    pub fn paint(colour: Vec4) -> Self {
        Self {
            name: None,
            colour,
            metallic: 0.0,
            roughness: PAINT_ROUGHNESS,
            textures: TextureSlots::default(),
        }
    }

    fn read(entities: &Entities, surface_style: &Entity, images: &mut ImageSources) -> Option<Self> {
        let parts = Vec::from_iter(entities.follow_all(surface_style, "Styles"));
        let textures =
            images.bind(entities, parts.iter().flat_map(|part| entities.follow_all(part, "Textures")));
        let shading = parts.iter().find(|part| part.is(IfcType::IfcSurfaceStyleShading));
        let white = || textures.iter().any(Option::is_some).then(|| Self::paint(Vec4::ONE));
        let plain = shading.and_then(|shading| Self::of_shading(entities, shading)).or_else(white)?;
        Some(Self { name: surface_style.text("Name").map(Arc::from), textures, ..plain })
    }

    fn of_shading(entities: &Entities, shading: &Entity) -> Option<Self> {
        let rgb = |attribute| {
            let colour = entities.follow(shading, attribute)?;
            Some(DVec3::new(colour.number("Red")?, colour.number("Green")?, colour.number("Blue")?))
        };
        let share = |attribute| Some(shading.number(attribute)?.clamp(0.0, 1.0) as f32);
        let (surface, opacity) = (rgb("SurfaceColour")?, 1.0 - shading.number("Transparency").unwrap_or(0.0));
        // Older exporters put a dimmed copy of the surface colour in `DiffuseColour`, for their own kind of lighting.
        let paint = Self::paint(colour_of(
            rgb("DiffuseColour").filter(|_| surface == DVec3::ONE).unwrap_or(surface),
            opacity,
        ));
        Some(match shading.enumeration("ReflectanceMethod") {
            Some("METAL") => Self { metallic: 1.0, roughness: METAL_ROUGHNESS, ..paint },
            Some("MIRROR") => Self { metallic: 1.0, roughness: 0.0, ..paint },
            // This is glTF's model, in which the specular attributes hold the metalness and the roughness.
            Some("PHYSICAL") => {
                let diffuse =
                    rgb("DiffuseColour").unwrap_or(surface * shading.number("DiffuseColour").unwrap_or(1.0));
                let highlight = shading.number("SpecularHighlight");
                Self {
                    metallic: share("SpecularColour").unwrap_or(0.0),
                    roughness: highlight
                        .filter(|own| (0.0..=1.0).contains(own))
                        .map_or(PAINT_ROUGHNESS, |own| own as f32),
                    ..Self::paint(colour_of(diffuse, opacity))
                }
            }
            _ => paint,
        })
    }
}

fn colour_of(rgb: DVec3, opacity: f64) -> Vec4 {
    rgb.extend(opacity).as_vec4().clamp(Vec4::ZERO, Vec4::ONE)
}
