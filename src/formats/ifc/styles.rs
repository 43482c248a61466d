//! The colours that a file gives to shapes and to materials.

use std::sync::Arc;

use glam::Vec4;
use ifc_lite_core::IfcType;
use rustc_hash::{FxHashMap, FxHashSet};

use super::step::{Entities, Entity, EntityId};

/// An index into [`Styles::all`].
pub type StyleId = usize;

/// An `IfcSurfaceStyle`.
#[derive(Clone)]
pub struct Style {
    pub name: Option<Arc<str>>,
    /// sRGB, and opacity.
    pub colour: Vec4,
    pub is_metal: bool,
    pub is_mirror: bool,
}

/// All a file's styles, and what they are given to.
#[derive(Default)]
pub struct Styles {
    pub all: Vec<Style>,
    of_item: FxHashMap<EntityId, StyleId>,
    pub of_material: FxHashMap<EntityId, StyleId>,
}

impl Styles {
    pub fn read(entities: &Entities) -> Self {
        let mut styles = Self::default();
        let mut known = FxHashMap::default();
        for surface_style in entities.all(IfcType::IfcSurfaceStyle) {
            if let Some(style) = Style::read(entities, &surface_style) {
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
        styles
    }

    /// A mesh whose faces have colours of their own takes the most common.
    fn read_colour_maps(&mut self, entities: &Entities) {
        let mut palettes = FxHashMap::default();
        for map in entities.all(IfcType::IfcIndexedColourMap) {
            let mut indices = map.numbers("ColourIndex");
            indices.sort_by(f64::total_cmp);
            let colour = map.reference("Colours").and_then(|palette| {
                let palette = palettes.entry(palette).or_insert_with(|| entities.get(palette)).as_ref()?;
                let commonest = indices.chunk_by(f64::eq).max_by_key(|run| run.len())?[0] as usize;
                let rgb =
                    palette.value("ColourList")?.as_list()?.get(commonest.checked_sub(1)?)?.as_list()?;
                let [red, green, blue] = [0, 1, 2].map(|i| rgb.get(i)?.as_float());
                Some(colour_of([red?, green?, blue?, map.number("Opacity").unwrap_or(1.0)]))
            });
            if let Some((item, colour)) = map.reference("MappedTo").zip(colour) {
                let style = self.add(Style { name: None, colour, is_metal: false, is_mirror: false });
                self.of_item.entry(item).or_insert(style);
            }
        }
    }

    fn add(&mut self, style: Style) -> StyleId {
        self.all.push(style);
        self.all.len() - 1
    }

    /// The style of each item in some representations: its own, or that of the mapped item that places it, or that of
    /// what it is made from.
    pub fn of_items_in(
        &self,
        entities: &Entities,
        representations: &[EntityId],
    ) -> FxHashMap<EntityId, StyleId> {
        let (mut found, mut seen) = (FxHashMap::default(), FxHashSet::default());
        let mut pending: Vec<_> = representations.iter().map(|&id| (id, None)).collect();
        while let Some((id, inherited)) = pending.pop().filter(|_| !self.of_item.is_empty()) {
            let Some(class) = entities.file.class_of(id).filter(|_| seen.insert(id)) else { continue };
            let style = self.of_item.get(&id).copied();
            let children = match class {
                IfcType::IfcMappedItem => "MappingSource",
                IfcType::IfcRepresentationMap => "MappedRepresentation",
                IfcType::IfcShapeRepresentation => "Items",
                _ => {
                    let style = style.or_else(|| self.of_source(entities, id)).or(inherited);
                    found.extend(style.map(|style| (id, style)));
                    continue;
                }
            };
            found.extend(style.map(|style| (id, style)));
            let children = entities.get(id).map(|parent| parent.references(children)).unwrap_or_default();
            pending.extend(children.into_iter().map(|child| (child, style.or(inherited))));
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
    fn read(entities: &Entities, surface_style: &Entity) -> Option<Self> {
        let shading = entities
            .follow_all(surface_style, "Styles")
            .find(|style| style.is(IfcType::IfcSurfaceStyleShading))?;
        let rgb = entities.follow(&shading, "SurfaceColour")?;
        let opacity = 1.0 - shading.number("Transparency").unwrap_or(0.0);
        let method = shading.enumeration("ReflectanceMethod");
        Some(Self {
            name: surface_style.text("Name").map(Arc::from),
            colour: colour_of([rgb.number("Red")?, rgb.number("Green")?, rgb.number("Blue")?, opacity]),
            is_metal: method == Some("METAL"),
            is_mirror: method == Some("MIRROR"),
        })
    }
}

fn colour_of(channels: [f64; 4]) -> Vec4 {
    Vec4::from_array(channels.map(|channel| (channel as f32).clamp(0.0, 1.0)))
}
