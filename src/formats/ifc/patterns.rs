//! The pattern that suits a material, by its name.

use ifc_lite_core::IfcType::{IfcCovering, IfcRoof, IfcSlab, IfcWall};

use super::step::Entity;
use crate::model::Pattern;
use crate::words::Words;

/// The first that fits is used.
const WORDS: &[(Option<Pattern>, &str)] = &[
    // What covers the material that follows it, or only holds it up.
    (
        None,
        "paint plaster gypsum render stucco putz gips plâtre enduit yeso stud insulation dämm ceiling 涂料",
    ),
    (Some(Pattern::RoofTiles), "slate shingle dachziegel dachpfanne dakpan tuile _teja 瓦"),
    (Some(Pattern::Blockwork), "block _cmu_ kalksandstein kalkzandsteen porenbeton parpaing 砌块"),
    (Some(Pattern::Tiles), "_tile ceramic porcelain fliese keramik carrelage azulejo tegel 瓷砖 タイル"),
    (
        Some(Pattern::Brick),
        "brick masonry ziegel klinker backstein mauerwerk baksteen metselwerk brique ladrillo mattone кирпич 砖",
    ),
    (
        Some(Pattern::Concrete),
        "concrete screed beton béton estrich hormigón calcestruzzo betong бетон 混凝土 コンクリート",
    ),
    (Some(Pattern::Stone), "stone granite marble stein granit marmor pierre piedra steen камень 石"),
    (Some(Pattern::Carpet), "carpet teppich moquette alfombra tapijt 地毯"),
    (Some(Pattern::Boards), "parquet parkett _plank decking floorboard dielen"),
    (
        Some(Pattern::Timber),
        "wood timber lumber glulam _oak_ _pine_ _ash_ _birch_ _beech_ _maple_ _cherry_ _walnut_ _teak_ holz _eiche _buche \
         _kiefer _fichte _bois_ chêne madera legno _hout hout_ дерев 木",
    ),
];

/// Whether a name is that of a material that no light passes.
pub fn is_solid_material(name: &Words) -> bool {
    WORDS.iter().any(|(_, words)| name.has_any(words))
}

/// Gives the pattern that a name suggests for the material of one of an element's faces.
pub fn named(name: &str, element: &Entity, is_roof: bool) -> Option<Pattern> {
    let name = Words::of(name);
    let &(pattern, _) = WORDS.iter().find(|(_, words)| name.has_any(words))?;
    Some(match pattern? {
        Pattern::Tiles | Pattern::Brick if is_roof => Pattern::RoofTiles,
        Pattern::Timber if element.is_any(&[IfcSlab, IfcCovering, IfcWall, IfcRoof]) => Pattern::Boards,
        other => other,
    })
}
