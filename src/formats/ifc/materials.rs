//! What elements are made of, and the surface that each is drawn with.

use std::sync::Arc;

use glam::{Vec3, Vec4, Vec4Swizzles};
use ifc_lite_core::IfcType::{self, *};
use rustc_hash::FxHashMap;

use super::glazing::{self, Glazing};
use super::step::{Entities, Entity, EntityId};
use super::styles::{Style, StyleId, Styles};
use super::{cladding, patterns};
use crate::math::linear_from_srgb;
use crate::model::{Material, Mesh, Pattern, TextureSlot};

/// The sRGB colours for elements that the file gives no colour. The first that fits is used.
const CLASS_COLOURS: &[(&[IfcType], u32)] = &[
    (&[IfcWall, IfcCovering, IfcColumn, IfcChimney], 0xe4e1da),
    (&[IfcRoof], 0x857d78),
    (&[IfcSlab, IfcStair, IfcStairFlight, IfcRamp, IfcRampFlight], 0xc2bdb4),
    (&[IfcFooting, IfcPile], 0xa5a39e),
    (&[IfcDoor, IfcFurnishingElement], 0xb8946a),
    (&[IfcWindow, IfcSanitaryTerminal, IfcFlowTerminal], 0xeeeeec),
    (&[IfcRailing, IfcMember, IfcCurtainWall], 0x7d8187),
    (&[IfcBeam, IfcDistributionElement], 0xb0b0ae),
    (&[IfcSite, IfcGeographicElement], 0x8a9474),
];
const OTHER_COLOUR: u32 = 0xcbc9c4;
/// What exporters write for the building's fabric where nobody chose a colour: black, and Revit's grey and green.
const PLACEHOLDER_COLOURS: [Vec4; 3] =
    [Vec4::W, Vec4::new(0.5, 0.5, 0.5, 1.0), Vec4::new(0.0, 0.5, 0.0, 1.0)];
const FABRIC: &[IfcType] =
    &[IfcWall, IfcSlab, IfcRoof, IfcFooting, IfcCovering, IfcStairFlight, IfcBeam, IfcColumn];

/// No real surface reflects less or more.
const MIN_ALBEDO: f32 = 0.02;
const MAX_ALBEDO: f32 = 0.9;
/// A style that is more opaque than this is not meant to be seen through.
const MAX_GLASS_OPACITY: f32 = 0.95;
/// Glass that a file makes wholly clear could not be told from an opening.
const MIN_GLASS_OPACITY: f32 = 0.08;
/// A window that a file makes more opaque than this would shut the daylight out.
const MAX_WINDOW_OPACITY: f32 = 0.5;

/// An `IfcMaterial`.
#[derive(Clone)]
pub struct Constituent {
    pub name: Option<Arc<str>>,
    style: Option<StyleId>,
}

/// An element whose items are being given materials.
pub struct Subject<'a> {
    pub element: &'a Entity,
    pub made_of: &'a [Constituent],
    pub glazing: &'a Glazing,
}

/// A material's name, the bits of its colour and its gloss, its pattern, and its textures' images and transforms.
type MaterialKey = (String, [u32; 4], [u32; 2], Option<Pattern>, Vec<Option<(usize, [u32; 6])>>);

/// The model's materials, each made when it is first needed.
pub struct MaterialTable<'a> {
    styles: &'a Styles,
    pub materials: Vec<Material>,
    index: FxHashMap<MaterialKey, usize>,
    constituents: FxHashMap<EntityId, Arc<[Constituent]>>,
}

impl<'a> MaterialTable<'a> {
    pub fn new(styles: &'a Styles) -> Self {
        Self {
            styles,
            materials: Vec::new(),
            index: FxHashMap::default(),
            constituents: FxHashMap::default(),
        }
    }

    /// The materials in a list or a set of layers, profiles or constituents, in order.
    pub fn constituents(&mut self, entities: &Entities, set: EntityId) -> Arc<[Constituent]> {
        const MEMBERS: [&str; 8] = [
            "ForLayerSet",
            "ForProfileSet",
            "MaterialLayers",
            "MaterialProfiles",
            "MaterialConstituents",
            "Materials",
            "Material",
            "ForProfileEndSet",
        ];
        // No real set has this many members, and a circular one would have no end.
        const MAX_VISITED: usize = 256;
        let read = || {
            let (mut found, mut visited, mut pending) = (Vec::new(), 0, vec![set]);
            while let Some(id) = pending.pop().filter(|_| visited < MAX_VISITED) {
                visited += 1;
                let Some(member) = entities.get(id) else { continue };
                if member.is(IfcMaterial) {
                    let style = self.styles.of_material.get(&id).copied();
                    found.push(Constituent { name: member.text("Name").map(Arc::from), style });
                }
                pending.extend(MEMBERS.iter().flat_map(|list| member.references(list)).rev());
            }
            found.into()
        };
        self.constituents.entry(set).or_insert_with(read).clone()
    }

    /// The material for one of an element's items: by the item's own style, or else by what the element is made of,
    /// or else by its class.
    pub fn for_item(&mut self, item: &Mesh, style: Option<StyleId>, subject: &Subject) -> usize {
        let (styles, &Subject { element, made_of, glazing }) = (self.styles, subject);
        let styled = |style| chosen_style(styles, style, element);
        let main = visible_material(element, made_of, |own| styled(own.style));
        let first_name = || made_of.iter().find_map(|own| own.name.clone());
        // A wall of several layers does not show the same one on both sides.
        let is_layered = element.is(IfcWall) && made_of.len() > 1;
        let by_name = |name: &Option<Arc<str>>| patterns::named(name.as_deref()?, element, is_roof(element));
        let of_whole = made_of.first().filter(|_| !is_layered).and_then(|own| by_name(&own.name));
        let pattern = match (styled(style), main) {
            (Some(own), _) => by_name(&own.name).or(of_whole.filter(|_| made_of.len() == 1)),
            (None, Some((main, own))) => by_name(&own.name).or(by_name(&main.name)),
            (None, None) => of_whole,
        };
        let style = match (styled(style), main) {
            (Some(own), _) => Style { name: own.name.clone().or_else(first_name), ..*own },
            (None, Some((main, own))) => Style { name: own.name.clone().or(main.name.clone()), ..*main },
            (None, None) => Style {
                name: first_name(),
                ..Style::paint(from_hex(pattern.map_or_else(|| class_colour(element), Pattern::colour)))
            },
        };
        let is_see_through = style.colour.w <= MAX_GLASS_OPACITY;
        let surface = match glazing.is_glass(item, style.name.as_deref(), is_see_through) {
            true if is_see_through => {
                glass(&style, if element.is(IfcWindow) { MAX_WINDOW_OPACITY } else { 1.0 })
            }
            true => Material::glass(),
            false => opaque(&style),
        };
        let name = style.name.as_deref().unwrap_or(element.class_name()).into();
        let pattern =
            pattern.filter(|_| surface.is_opaque() && surface.metallic == 0.0 && surface.slots_used() == 0);
        self.intern(Material { name, pattern, ..surface })
    }

    /// Works as [`Self::for_item`] does, for a wall whose `layers` lie in order `towards_last`. A wall whose two faces
    /// differ is clad.
    pub fn for_layered_wall(
        &mut self,
        wall: &mut Mesh,
        style: Option<StyleId>,
        subject: &Subject,
        towards_last: Vec3,
    ) -> usize {
        let whole = self.for_item(wall, style, subject);
        let [first, .., last] = subject.made_of else { return whole };
        if chosen_style(self.styles, style, subject.element).is_some() || !cladding::is_straight(wall) {
            return whole;
        }
        let mut faces = [(first, -towards_last), (last, towards_last)].map(|(layer, side)| {
            (self.for_item(wall, None, &Subject { made_of: std::slice::from_ref(layer), ..*subject }), side)
        });
        let lightness = |face: usize| self.materials[face].base_colour.xyz().element_sum();
        faces.sort_by(|a, b| lightness(a.0).total_cmp(&lightness(b.0)));
        let [(outer, _), (inner, inwards)] = faces;
        let is_plain =
            |face: usize| self.materials[face].is_opaque() && self.materials[face].slots_used() == 0;
        if outer == inner || !(is_plain(outer) && is_plain(inner)) {
            return whole;
        }
        cladding::apply(wall, inwards, &self.materials[inner], &self.materials[outer]);
        self.intern(Material { pattern: self.materials[outer].pattern, ..self.materials[inner].clone() })
    }

    fn intern(&mut self, material: Material) -> usize {
        let textures = material
            .textures
            .map(|own| own.map(|own| (own.image, bytemuck::cast(own.transform.to_cols_array()))));
        let key = (
            material.name.clone(),
            material.base_colour.to_array().map(f32::to_bits),
            [material.metallic, material.roughness].map(f32::to_bits),
            material.pattern,
            textures[..material.slots_used()].to_vec(),
        );
        *self.index.entry(key).or_insert_with(|| {
            self.materials.push(material);
            self.materials.len() - 1
        })
    }

    /// Whether the file gives an element any colour through its materials.
    pub fn has_colour(made_of: &[Constituent]) -> bool {
        made_of.iter().any(|own| own.style.is_some())
    }
}

/// Gives `None` for a style that nobody chose.
fn chosen_style<'a>(styles: &'a Styles, style: Option<StyleId>, element: &Entity) -> Option<&'a Style> {
    let style = &styles.all[style?];
    let is_placeholder = |colour: &Vec4| style.colour.abs_diff_eq(*colour, 1.0 / 255.0);
    let is_unchosen = || {
        (PLACEHOLDER_COLOURS.iter().any(is_placeholder) && style.textures.iter().all(Option::is_none))
            || (style.colour.w <= MAX_GLASS_OPACITY && style.name.as_deref().is_some_and(glazing::is_gas))
    };
    (!(element.is_any(FABRIC) && is_unchosen())).then_some(style)
}

/// The one of its materials that an element is drawn in, with its style.
fn visible_material<'a>(
    element: &Entity,
    made_of: &'a [Constituent],
    style_of: impl Fn(&Constituent) -> Option<&'a Style>,
) -> Option<(&'a Style, &'a Constituent)> {
    let with_style = |own| Some((style_of(own)?, own));
    let lightness = |(style, _): &(&Style, _)| style.colour.xyz().element_sum().to_bits();
    let faces = [made_of.first(), made_of.last()].into_iter().flatten().filter_map(with_style);
    // A visitor sees the inner layer of a wall or a ceiling, which is the paler face, and the outer layer of a roof.
    let face = if is_roof(element) {
        faces.min_by_key(lightness)
    } else if element.is_any(&[IfcWall, IfcCovering])
        && element.enumeration("PredefinedType") != Some("FLOORING")
    {
        faces.max_by_key(lightness)
    } else {
        None
    };
    // A window of timber and glass is given the timber. Inference finds the panes.
    face.or_else(|| {
        made_of.iter().filter_map(with_style).min_by_key(|(style, _)| style.colour.w <= MAX_GLASS_OPACITY)
    })
}

fn is_roof(element: &Entity) -> bool {
    element.is(IfcRoof) || element.enumeration("PredefinedType") == Some("ROOF")
}

fn class_colour(element: &Entity) -> u32 {
    let fits = |classes: &[IfcType]| {
        if is_roof(element) { classes.contains(&IfcRoof) } else { element.is_any(classes) }
    };
    CLASS_COLOURS.iter().find(|(classes, _)| fits(classes)).map_or(OTHER_COLOUR, |&(_, hex)| hex)
}

fn from_hex(hex: u32) -> Vec4 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec4::from_array([red, green, blue, u8::MAX].map(f32::from)) / f32::from(u8::MAX)
}

fn opaque(style: &Style) -> Material {
    let linear = style.colour.xyz().map(linear_from_srgb);
    let albedo = linear.max(Vec3::splat(MIN_ALBEDO)) * (MAX_ALBEDO / linear.max_element()).min(1.0);
    let &Style { metallic, roughness, textures, .. } = style;
    let emissive = Vec3::splat(textures[TextureSlot::Emissive as usize].is_some().into());
    Material {
        base_colour: albedo.extend(1.0),
        metallic,
        roughness,
        textures,
        emissive,
        ..Material::default()
    }
}

fn glass(style: &Style, max_opacity: f32) -> Material {
    let base_colour = opaque(style).base_colour.with_w(style.colour.w.clamp(MIN_GLASS_OPACITY, max_opacity));
    Material { base_colour, textures: style.textures, ..Material::glass() }
}
