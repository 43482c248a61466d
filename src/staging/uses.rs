//! Works out what each room is for: by the user's word, its name, its fittings, or else its size, windows and neighbours.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fittings::{self, Kind};
use crate::arrange::LayoutFrame;
use crate::layout::{Alternative, RoomUse, RoomUse::*};
use crate::math::{Aabb, BoundingVolume, DisjointSets};
use crate::model::{Role, Room};
use crate::region;
use crate::sim::World;
use crate::words::Words;

/// The first that fits is used, so a longer word comes before one that it holds.
const WORDS: &[(RoomUse, &str)] = &[
    (
        Other,
        "shaft _lift elev riser _void _duct _roof mech _elec _plant_ boiler _server _tele_ _comm_ _gross _atrium \
      schacht aufzug luftraum technik heizung _hwr_hz ascenseur gaine chaufferie ascensor ascensore meterkast _hiss лифт шахта \
      _ps_ _eps_ _ev_ 吹抜 機械 电梯 管井 机房 엘리베이터 기계",
    ),
    (Garage, "garage parking carport garaje garagem autotalli garaż гараж 車庫 车库 주차"),
    (
        Terrace,
        "terrace balcon patio veranda loggia _deck_ terras balkon terraza terrazz varanda altan parveke балкон терраса лоджия バルコニー ベランダ テラス 阳台 陽台 露台 발코니 베란다",
    ),
    (
        Child,
        "child _kid nursery playroom _baby _kind _kinder enfant niño infantil bambin cameretta criança barnrum børne barnerom lasten dziec dětsk детск 子供 子ども 儿童 兒童 아이방",
    ),
    (
        Bathroom,
        "bath shower suite_bath ensuite en_suite _bad_ _bade badkamer _badrum dusch _sdb_ _sde_ bain salle_d_eau douche baño _aseo_completo bagno banheiro banho kylpy łazienka koupelna \
      ванн душ 浴 洗面 バス _ub_ 卫生间 衛生間 主卫 次卫 욕실",
    ),
    (
        Wc,
        "_wc_ _w_c_ toilet restroom _rr_ lavator powder cloakroom _men_ _women _gents ladies _klo_ _aseo lavabo servizi toalet _vessa туалет санузел トイレ 便所 厕 洗手间 화장실",
    ),
    (
        Utility,
        "utility laundry _jan_ janitor wasch hauswirtschaft _hwr_ buanderie cellier lavander lavadero bijkeuken wasruimte tvätt vaskerom bryggers pralnia прачеч постироч 洗濯 家事 洗衣 세탁 다용도",
    ),
    (
        Store,
        "_stor_ store storage closet pantry archive _files_ dressing _wic_ attic cellar abstell lager keller speis ankleide dachboden speicher rangement placard _cave_ grenier \
      trastero despensa almacén ripostiglio cantina berging zolder förråd кладов гардероб 納戸 収納 物入 押入 倉庫 储藏 仓库 衣帽 창고",
    ),
    (
        Meeting,
        "meeting _conf boardroom seminar training classroom _class_ besprech konferenz sitzung réunion reunion reunión riunion reunião vergader möte konferencyj переговор 会議 会议 會議 회의",
    ),
    (
        Office,
        "office study workroom work_room library _admin büro buero arbeit bureau oficina despacho estudio ufficio studio escritório kantoor werkkamer kontor biuro gabinet pracovna кабинет офис \
      事務 書斎 執務 办公 辦公 书房 書房 사무 서재",
    ),
    (
        Bedroom,
        "bedroom _bed_ _bdrm _br_ master guest schlaf eltern _gast _gäste chambre _ch_ dormitorio habitación recámara camera letto quarto slaap sovrum soverom soveværelse makuu sypialnia ložnice \
      спальн 寝室 洋室 卧 臥 침실 안방",
    ),
    (
        Living,
        "living lounge sitting family_room waiting _salon salón _ldk_ _ld_ ｌｄｋ wohn _stube séjour sejour _estar soggiorno salotto woon huiskamer vardags _stue olohuone obývací гостин 居間 リビング 和室 客厅 客廳 起居 거실",
    ),
    (
        Kitchen,
        "kitchen _kit_ break_ _dk_ _k_ küche kueche koch cuisine cocina cucina cozinha keuken _kök køkken kjøkken keittiö kuchnia kuchyň кухн 台所 キッチン 給湯 厨 廚 주방 부엌",
    ),
    (
        Dining,
        "dining diner canteen cafeteria _ess manger _sam_ comedor pranzo jantar eetkamer matsal spise jadalnia jídelna столов 食堂 ダイニング 餐 식당",
    ),
    (
        Hall,
        "hall corridor _corr_ foyer lobby entr landing _vest passage stair reception circulation flur diele _gang eingang windfang treppe galerie couloir dégagement palier escal pasillo recibidor distribuidor \
      ingresso corridoio disimpegno _scala corredor _hal_ overloop _trap eteinen korytarz przedpokój chodba коридор прихож холл лестни 玄関 廊 ホール 階段 玄关 过道 门厅 楼梯 현관 복도 계단",
    ),
    (Living, "_sala_"),
];
/// These names say that a room is for dining and cooking as well.
const OPEN_PLANS: [&str; 2] = ["_ldk_ _ld_ _dk_ ｌｄｋ", "_ldk_ _dk_ ｌｄｋ"];

const MOST_NAMESAKES: usize = 4;
/// A living room of more square metres has space for the kitchen too.
const OPEN_PLAN_AREA: f32 = 28.0;

/// What a room is to be furnished for.
#[derive(Clone, Copy)]
pub struct Brief {
    pub room_use: RoomUse,
    /// A living room or a kitchen is also where its home dines, or cooks.
    pub has_dining: bool,
    pub has_kitchen: bool,
    pub is_at_work: bool,
}

/// What is known of a room before it is surveyed.
struct Clues {
    words: Words,
    known: Option<RoomUse>,
    area: f32,
    /// The width of a corridor that has the room's area and perimeter.
    breadth: f32,
    has_window: bool,
    has_ceiling: bool,
    kinds: Vec<Kind>,
}

/// What is known of the rooms that are joined to one another.
struct Home {
    is_at_work: bool,
    /// How many have a window, and are large enough to live in.
    daylit: usize,
    needs_kitchen: bool,
}

pub fn by_name(name: &str) -> Option<RoomUse> {
    let words = Words::of(name);
    let found = WORDS.iter().find(|(_, list)| words.has_any(list)).map(|&(own, _)| own);
    // A roof terrace is a terrace, and a lift lobby a hall.
    let is_place =
        |own: &RoomUse| found == Some(Other) && (is_named(&words, *own) && !words.has_any("shaft schacht"));
    [Terrace, Hall].into_iter().find(is_place).or(found)
}

fn is_named(words: &Words, room_use: RoomUse) -> bool {
    WORDS.iter().any(|&(own, list)| own == room_use && words.has_any(list))
}

fn stated_use(world: &World, frame: &LayoutFrame, shown: &Alternative, room: &Room) -> Option<RoomUse> {
    let is_here = |point| {
        frame
            .to_world(point)
            .ok()
            .filter(|&at| room.contains(at))
            .and_then(|at| world.scene.building.room_at(at))
            .is_some_and(|own| own.id == room.id)
    };
    shown.uses.iter().rfind(|own| is_here(own.point)).map(|own| own.room_use)
}

pub fn of_rooms(world: &World, frame: &LayoutFrame, shown: &Alternative) -> Vec<Brief> {
    let (building, rooms) = (&world.scene.building, &world.scene.building.rooms);
    let mut names = FxHashMap::<&str, usize>::default();
    rooms.iter().for_each(|room| *names.entry(&room.name).or_default() += 1);
    let clues = rooms.par_iter().map(|room| {
        // No building is mostly shafts or halls, so such a name is one that its author never changed.
        let is_default = names[&*room.name] > MOST_NAMESAKES.max(rooms.len() / 2)
            && matches!(by_name(&room.name), Some(Other | Hall));
        Clues::of(
            world,
            room,
            if is_default { "" } else { &room.name },
            stated_use(world, frame, shown, room),
        )
    });
    let clues: Vec<_> = clues.collect();
    let (mut neighbours, mut homes) =
        (vec![FxHashSet::default(); rooms.len()], DisjointSets::new(rooms.len()));
    let boxes = Vec::from_iter(rooms.iter().map(Room::bounds));
    let room_at = |at: Vec3| {
        (0..rooms.len())
            .find(|&own| boxes[own].loosened(0.3).contains_local_point(at) && rooms[own].contains(at))
    };
    for (a, b) in building
        .door_leaves()
        .filter_map(|leaf| Option::zip(room_at(leaf.approaches()[0]), room_at(leaf.approaches()[1])))
    {
        neighbours[a].insert(b);
        neighbours[b].insert(a);
        homes.union(a, b);
    }
    // Rooms that touch have no wall between them, and a stair joins a room to the one over it.
    for (a, b) in (0..rooms.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let is_stacked = boxes[a].add_half_extents(Vec3::new(-0.3, 1.0, -0.3)).intersects(&boxes[b]);
        if is_stacked || boxes[a].add_half_extents(Vec3::new(0.03, -0.3, 0.03)).intersects(&boxes[b]) {
            homes.union(a, b);
        }
    }
    let count = |uses: &[RoomUse]| {
        clues.iter().filter(|own| own.known.is_some_and(|own| uses.contains(&own))).count()
    };
    let is_at_work = count(&[Office, Meeting]) > count(&[Bedroom, Child, Living, Bathroom]).max(1);
    // A file may state only some of its spaces, and have its kitchen in another.
    let cooks_outside_rooms = building.elements.iter().any(|own| {
        let is_outside = |bounds: Aabb| room_at(bounds.center()).is_none();
        own.role == Role::Movable
            && is_named(&Words::of(&own.name), Kitchen)
            && own.bounds.is_some_and(is_outside)
    });

    let mut order = Vec::from_iter(
        (0..rooms.len()).map(|room| (homes.root(room), std::cmp::Reverse(clues[room].area.to_bits()), room)),
    );
    order.sort_unstable();
    let mut briefs =
        vec![Brief { room_use: Other, has_dining: false, has_kitchen: false, is_at_work }; rooms.len()];
    for home in order.chunk_by(|a, b| a.0 == b.0).map(|own| Vec::from_iter(own.iter().map(|own| own.2))) {
        let daylit = home.iter().filter(|&&room| clues[room].has_window && clues[room].area > 6.0).count();
        let is_open_plan =
            home.iter().any(|&room| clues[room].has_window && clues[room].area > OPEN_PLAN_AREA);
        let whole = Home { is_at_work, daylit, needs_kitchen: home.len() > 4 && !is_open_plan };
        let mut taken = Vec::from_iter(home.iter().filter_map(|&room| clues[room].known));
        for &room in &home {
            let guess = || clues[room].guess(neighbours[room].len(), &taken, &whole);
            briefs[room].room_use = clues[room].known.unwrap_or_else(guess);
            taken.extend(clues[room].known.is_none().then_some(briefs[room].room_use));
        }
        let largest = |own: RoomUse| {
            home.iter()
                .filter(|&&room| briefs[room].room_use == own)
                .map(|&room| clues[room].area)
                .next()
                .unwrap_or(0.0)
        };
        let (living, kitchen) = (largest(Living), largest(Kitchen));
        for room in home {
            let (Clues { words, area, kinds, .. }, own) = (&clues[room], briefs[room].room_use);
            let dines_here = !is_at_work
                && !taken.contains(&Dining)
                && if own == Living {
                    *area > 18.0 && kitchen < 14.0
                } else {
                    *area >= 14.0 || living <= 18.0
                };
            let cooks_here = !is_at_work && !taken.contains(&Kitchen) && !cooks_outside_rooms && *area > 18.0;
            briefs[room].has_dining = is_named(words, Dining)
                || words.has_any(OPEN_PLANS[0])
                || dines_here
                || (is_at_work && own == Kitchen);
            briefs[room].has_kitchen = is_named(words, Kitchen)
                || words.has_any(OPEN_PLANS[1])
                || cooks_here
                || (kinds.contains(&Kind::Hob) && kinds.contains(&Kind::KitchenUnit));
        }
    }
    briefs
}

impl Clues {
    fn of(world: &World, room: &Room, name: &str, stated: Option<RoomUse>) -> Self {
        const BY_FITTING: [(Kind, RoomUse); 10] = [
            (Kind::Bed, Bedroom),
            (Kind::Bath, Bathroom),
            (Kind::Toilet, Wc),
            (Kind::Sofa, Living),
            (Kind::Hob, Kitchen),
            (Kind::KitchenUnit, Kitchen),
            (Kind::Fridge, Kitchen),
            (Kind::Washer, Utility),
            (Kind::Desk, Office),
            (Kind::Table, Dining),
        ];
        let kinds = Vec::from_iter(fittings::in_room(world, room, Vec3::X).into_iter().map(|own| own.kind));
        let by_fitting = || BY_FITTING.iter().find(|(kind, _)| kinds.contains(kind)).map(|&(_, own)| own);
        let perimeter: f32 =
            region::sides(&region::sealed(region::seen_from_above(room.floor.iter().copied())))
                .map(|(a, b)| a.distance(b))
                .sum();
        let (area, is_glass) = (room.area(), |part| {
            world.owner(part).is_none()
                && world.scene.material_of(part).alpha == crate::model::AlphaMode::Blend
        });
        // The shorter side of the rectangle that has this area and perimeter.
        let breadth = perimeter / 4.0 - (perimeter * perimeter / 16.0 - area).max(0.0).sqrt();
        Self {
            words: Words::of(name),
            known: stated
                .or_else(|| by_name(name))
                .or_else(|| room.number.as_deref().and_then(by_name).filter(|_| room.name.is_empty()))
                .or_else(by_fitting),
            has_window: world
                .spatial
                .parts_in(&room.bounds().add_half_extents(Vec3::new(0.5, -0.3, 0.5)))
                .any(is_glass),
            has_ceiling: world.spatial.cast_ray(super::point_in(room), Vec3::Y, f32::MAX, |_| true).is_some()
                || !world.scene.building.elements.iter().any(|own| own.plain_class() == "Roof"),
            area,
            breadth,
            kinds,
        }
    }

    /// `taken` has the uses that its home has so far, and the home's larger rooms have had their turn.
    fn guess(
        &self,
        neighbours: usize,
        taken: &[RoomUse],
        &Home { is_at_work, daylit, needs_kitchen }: &Home,
    ) -> RoomUse {
        const DAYLIT_ROOMS_IN_A_HOME: usize = 6;
        let &Self { area, breadth, has_window, .. } = self;
        let count = |wanted: RoomUse| taken.iter().filter(|&&own| own == wanted).count();
        let lacks = |wanted: RoomUse| count(wanted) < daylit.div_ceil(DAYLIT_ROOMS_IN_A_HOME).max(1);
        match () {
            _ if area < 1.0 || breadth < 0.7 => Other,
            _ if !self.has_ceiling => Terrace,
            _ if neighbours >= 3 && (area < 16.0 || !(has_window || is_at_work && breadth > 3.5)) => Hall,
            _ if breadth < 1.7 && (area > 6.0 || neighbours > 1) => Hall,
            _ if is_at_work => {
                if area < 5.0 {
                    Store
                } else if (16.0..45.0).contains(&area) && !has_window {
                    Meeting
                } else {
                    Office
                }
            }
            _ if area < 2.8 => {
                if lacks(Wc) {
                    Wc
                } else {
                    Store
                }
            }
            _ if area < 7.5
                && (lacks(Bathroom) || area > 4.0 && count(Bathroom) * 2 < count(Bedroom) + count(Child)) =>
            {
                Bathroom
            }
            _ if has_window && (3.5..6.0).contains(&area) && lacks(Kitchen) && !lacks(Living) => Kitchen,
            _ if area < 6.0 || !has_window => {
                if lacks(Bathroom) && area < 12.0 {
                    Bathroom
                } else if lacks(Utility) && area < 12.0 {
                    Utility
                } else if lacks(Living) && area >= 12.0 && daylit == 0 {
                    Living
                } else {
                    Store
                }
            }
            _ if lacks(Living) && area > 11.0 => Living,
            _ if lacks(Bedroom) => Bedroom,
            _ if lacks(Kitchen) && needs_kitchen => Kitchen,
            _ if count(Child) < count(Bedroom) => Child,
            _ if lacks(Office) => Office,
            _ => Bedroom,
        }
    }
}
