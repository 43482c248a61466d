//! Tells what is in a room already, by the names that its file or its user gives things.

use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::math::BoundingVolume;
use crate::model::{Role, Room};
use crate::remodel::shape::Zone;
use crate::sim::World;
use crate::words::Words;

/// A longer element is a duct, a beam or a whole floor of fittings, and no piece of furniture.
const MAX_SIZE: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Lamp,
    Bedside,
    Desk,
    CoffeeTable,
    Table,
    Bed,
    Sofa,
    Seat,
    Toilet,
    Bath,
    Basin,
    Washer,
    Hob,
    Fridge,
    KitchenUnit,
    Wardrobe,
    Television,
    Storage,
    Rug,
    Curtain,
    Other,
}

/// The first that fits is used.
const WORDS: &[(Kind, &str)] = &[
    (Kind::Lamp, "lamp light leuchte luminaire pendant sconce chandelier 灯 照明"),
    (Kind::Bedside, "bedside nightstand night_stand nachttisch chevet nachtkast"),
    (Kind::Desk, "_desk schreibtisch bureau escritorio scrivania デスク 书桌"),
    (Kind::CoffeeTable, "coffee couchtisch table_basse salontafel"),
    (Kind::Television, "_tv_ televis fernseh テレビ 电视"),
    (Kind::Table, "_table tisch tafel _mesa tavolo テーブル 桌"),
    (Kind::Bed, "_bed_ _beds_ _cot_ _crib bett_ _lit_ _cama letto кровать ベッド 床架"),
    (Kind::Sofa, "sofa sofá couch canapé divano диван ソファ 沙发"),
    (Kind::Seat, "chair stool bench stuhl sessel chaise fauteuil stoel silla sedia стул 椅"),
    (Kind::Toilet, "toilet _wc_ water_closet urinal _klo inodoro унитаз 便器 马桶"),
    (
        Kind::Bath,
        "_bath_ bathtub _tub_ shower wanne dusche baignoire douche bañera ducha vasca doccia ванна 浴槽 浴缸",
    ),
    (
        Kind::Washer,
        "washing_machine _washer dryer waschmaschine lave_linge wasmachine lavadora 洗濯機 洗衣机",
    ),
    (
        Kind::Basin,
        "basin lavatory _sink vanity waschbecken waschtisch spüle lavabo évier wastafel раковина 洗面 水槽",
    ),
    (Kind::Hob, "_hob_ cooker _range_ stove _oven cooktop _herd kochfeld cuisinière fornuis плита コンロ 灶"),
    (Kind::Fridge, "fridge refrigerator kühlschrank frigo koelkast nevera холодильник 冷蔵庫 冰箱"),
    (
        Kind::KitchenUnit,
        "base_cabinet upper_cabinet counter worktop kitchen küche arbeitsplatte cuisine keuken キッチン 橱柜",
    ),
    (Kind::Wardrobe, "wardrobe closet tall_cabinet kleiderschrank armoire armario armadio шкаф 衣柜"),
    (
        Kind::Storage,
        "cabinet cupboard shel bookcase sideboard dresser chest drawer schrank regal kommode étagère kast",
    ),
    (Kind::Rug, "_rug carpet _mat_ runner teppich tapis"),
    (Kind::Curtain, "curtains _blind vorhang rideau gordijn"),
];

/// A piece of furniture or a fitting that was there before staging.
#[derive(Clone, Copy)]
pub struct Fitting {
    pub kind: Kind,
    pub element: usize,
    pub zone: Zone,
}

/// Each fitting's box lies square to `along`.
pub fn in_room(world: &World, room: &Room, along: Vec3) -> Vec<Fitting> {
    const NO_FITTINGS: [&str; 14] = [
        "Wall", "Slab", "Roof", "Covering", "Door", "Window", "Stair", "Railing", "Beam", "Column", "Member",
        "Plate", "Segment", "Fitting",
    ];
    let (scene, around) = (&world.scene, room.bounds().loosened(0.3));
    let mut parts = Vec::from_iter(world.spatial.parts_in(&around));
    parts.sort_unstable_by_key(|&part| (scene.part(part).element, part));
    let lit = FxHashSet::from_iter(
        parts
            .iter()
            .map(|&part| scene.part(part).element)
            .filter(|&own| own >= scene.building.elements.len() && scene.is_lamp(own)),
    );
    let fittings =
        parts.chunk_by(|&a, &b| scene.part(a).element == scene.part(b).element).filter_map(|parts| {
            let (index, element) =
                (scene.part(parts[0]).element, scene.element(scene.part(parts[0]).element));
            let is_fabric =
                NO_FITTINGS.iter().any(|own| element.class.contains(own)) && &*element.class != "Fitting";
            (element.role == Role::Movable || !is_fabric).then_some(())?;
            world.element_bounds(index).filter(|own| own.extents().max_element() < MAX_SIZE)?;
            let points = parts
                .iter()
                .map(|&part| world.spatial.placed_mesh(part))
                .flat_map(|(mesh, transform)| mesh.points(transform));
            let zone = Zone::around(along, points);
            room.contains(
                zone.centre().with_y(zone.foot().y.clamp(around.mins.y + 0.4, around.maxs.y - 0.5)),
            )
            .then_some(())?;
            let words =
                Words::of(&format!("{} {}", element.name, element.type_name.as_deref().unwrap_or_default()));
            let named = WORDS.iter().find(|(_, list)| words.has_any(list)).map(|&(kind, _)| kind);
            let is_lamp = lit.contains(&index) || (named == Some(Kind::Lamp) && scene.is_lamp(index));
            let kind = if is_lamp {
                Kind::Lamp
            } else {
                named.filter(|&own| own != Kind::Lamp).unwrap_or(Kind::Other)
            };
            (kind != Kind::Other || element.role == Role::Movable || !element.guessed.class)
                .then_some(Fitting { kind, element: index, zone })
        });
    fittings.collect()
}
