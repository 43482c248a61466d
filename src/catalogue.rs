//! The scenes that can be opened, and the models that are built in.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Quat, Vec3, vec3};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::import::{self, Import, ImportOptions, Imported, LinkedImport, fleet};
use crate::layout::Layout;
use crate::math::{Aabb, Pose, yaw_of};
use crate::model::{Model, Plot, Standpoint};
use crate::sim::GameKind;
use crate::store;

pub const FIGURE: &[u8] = include_bytes!("../assets/figure.glb");
pub const CONTROLLERS: &[u8] = include_bytes!("../assets/controller.glb");
const HOUSE_TOUR: &[u8] = include_bytes!("../assets/house.route.json");
const HOUSE_ROOMS: &[u8] = include_bytes!("../assets/house.rooms.json");
const HOUSE_VIEWS: &[u8] = include_bytes!("../assets/house.path.json");

/// The built-in scenes, in the order of their number keys.
pub static BUILT_IN: [BuiltInScene; 4] = [
    BuiltInScene {
        name: "house",
        title: "House",
        model: include_bytes!("../assets/house.glb"),
        kind: Kind::House,
    },
    BuiltInScene {
        name: "rink",
        title: "Rink",
        model: include_bytes!("../assets/rink.glb"),
        kind: Kind::Game(GameKind::Rink),
    },
    BuiltInScene {
        name: "hockey",
        title: "Hockey",
        model: include_bytes!("../assets/hockey.glb"),
        kind: Kind::Game(GameKind::Hockey),
    },
    BuiltInScene {
        name: "blank",
        title: "Blank plot",
        model: include_bytes!("../assets/blank.gltf"),
        kind: Kind::Plot,
    },
];
/// The part of the blank plot that is in view until something is built on it.
const PLOT: Aabb = Aabb { mins: vec3(-8.0, 0.0, -6.0), maxs: vec3(8.0, 2.5, 6.0) };

static CARS: &[BuiltInCar] = &[
    BuiltInCar { name: "classic", model: include_bytes!("../assets/car.glb") },
    BuiltInCar { name: "duck", model: include_bytes!("../assets/duck.glb") },
];
/// Linear red, orange, yellow, green, teal, blue, violet and pink.
const CAR_COLOURS: [Vec3; 8] = [
    vec3(0.70, 0.025, 0.02),
    vec3(0.85, 0.20, 0.01),
    vec3(0.85, 0.60, 0.02),
    vec3(0.07, 0.42, 0.04),
    vec3(0.01, 0.42, 0.45),
    vec3(0.02, 0.12, 0.65),
    vec3(0.22, 0.05, 0.55),
    vec3(0.85, 0.20, 0.42),
];
/// The radius that a car may have. Eight of the largest still have room to drive.
const CAR_SIZE: fleet::RadiusLimits = fleet::RadiusLimits { allowed: 0.2..=1.45, fallback: 0.75 };

/// A shape of bumper car that is compiled into the program.
struct BuiltInCar {
    name: &'static str,
    model: &'static [u8],
}

/// A scene that is compiled into the program.
pub struct BuiltInScene {
    name: &'static str,
    title: &'static str,
    model: &'static [u8],
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    House,
    Game(GameKind),
    Plot,
}

/// A scene to open: a built-in one or a file, with the options for reading it.
#[derive(Clone, Debug)]
pub struct Source {
    location: ModelLocation,
    pub options: ImportOptions,
    /// The layout file, if the user named one.
    pub layout: Option<PathBuf>,
    /// The alternative that the user has named, to be shown in place of the layout's own choice.
    pub alternative: Option<String>,
    /// The further models that the user has named. They join those that the layout has.
    pub with: Vec<PathBuf>,
    /// The model is shown as authored, whatever its layout holds.
    pub is_fresh: bool,
    /// The model of the rink's cars.
    car: ModelLocation,
    /// What came with a scene from a meeting's host.
    pub received: Option<Received>,
}

/// Two are equal if they are of one model.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.location == other.location
    }
}

/// What a guest has in place of a layout's file and its folder.
#[derive(Clone, Debug)]
pub struct Received {
    /// The host's count of the scenes that it has opened.
    pub scene: u32,
    pub layout: Layout,
    pub files: ReceivedFiles,
}

/// Where each file that the layout names is in the guest's cache. A name is never taken for a path. Clones share the table.
#[derive(Clone, Debug, Default)]
pub struct ReceivedFiles(Arc<RwLock<FxHashMap<String, PathBuf>>>);

impl ReceivedFiles {
    pub fn insert(&self, name: String, path: PathBuf) {
        self.0.write().ok().map(|mut all| all.insert(name, path));
    }

    /// Whether the two are of one meeting.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Gives `None` until the file has come.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        self.0.read().ok()?.get(name).cloned()
    }
}

/// Where a model's bytes are.
#[derive(Clone, Debug, PartialEq)]
pub enum ModelLocation {
    /// An index into [`BUILT_IN`] for a scene, or into [`CARS`] for a car.
    BuiltIn(usize),
    File(PathBuf),
}

impl ModelLocation {
    fn new<'a>(name: &Path, mut built_in: impl Iterator<Item = &'a str>) -> Self {
        built_in
            .position(|known| name.as_os_str() == known)
            .map_or_else(|| Self::File(name.to_owned()), Self::BuiltIn)
    }
}

/// Feet positions to walk between, in scene coordinates.
#[derive(Deserialize)]
pub struct Route {
    pub points: Vec<DVec3>,
}

/// Views to draw, in scene coordinates.
#[derive(Deserialize)]
pub struct CameraPath {
    pub fov_y_degrees: Option<f32>,
    pub views: Vec<PathView>,
}

/// One camera of a [`CameraPath`].
#[derive(Deserialize)]
pub struct PathView {
    pub eye: DVec3,
    pub target: DVec3,
}

/// What to call the room that a point on its floor is in. The point is in scene coordinates.
#[derive(Deserialize)]
struct RoomName {
    name: String,
    point: DVec3,
}

impl Source {
    /// See [`ImportOptions::is_without_ground`].
    pub fn without_ground(mut self) -> Self {
        self.options.is_without_ground = true;
        self
    }

    /// A built-in scene's name, or else a path.
    pub fn new(name: &Path, options: ImportOptions) -> Self {
        Self {
            location: ModelLocation::new(name, BUILT_IN.iter().map(|scene| scene.name)),
            options,
            layout: None,
            alternative: None,
            with: Vec::new(),
            is_fresh: false,
            car: ModelLocation::BuiltIn(0),
            received: None,
        }
    }

    /// `folder` stands in for the layout's.
    pub fn from_meeting(
        [location, car]: [ModelLocation; 2],
        received: Received,
        folder: &Path,
    ) -> Result<Self> {
        let is_known =
            |location: &ModelLocation, count| !matches!(location, ModelLocation::BuiltIn(i) if *i >= count);
        ensure!(
            is_known(&location, BUILT_IN.len()) && is_known(&car, CARS.len()),
            "the host's scene is not built in here"
        );
        let plain = Self::new(Path::new(""), ImportOptions::default());
        Ok(Self {
            location,
            car,
            layout: Some(folder.join("layout.json")),
            received: Some(received),
            ..plain
        })
    }

    /// Where the scene's model is, and the cars' if it has any.
    pub fn locations(&self) -> [ModelLocation; 2] {
        let has_cars = self.game() == Some(GameKind::Rink);
        [self.location.clone(), if has_cars { self.car.clone() } else { ModelLocation::BuiltIn(0) }]
    }

    /// A built-in scene that came from a meeting, as the user has it themselves. Any other is left as it is.
    pub fn as_own(&self) -> Self {
        let is_borrowed = self.received.is_some() && self.path().is_none();
        if is_borrowed { self.other(self.location.clone(), ImportOptions::default()) } else { self.clone() }
    }

    /// A built-in car's name, or else a path.
    pub fn with_car(self, name: &Path) -> Self {
        Self { car: ModelLocation::new(name, CARS.iter().map(|car| car.name)), ..self }
    }

    /// Another file, with the same allowed folders. This one's unit and up axis do not carry over.
    pub fn with_file(&self, path: PathBuf) -> Self {
        let options = ImportOptions {
            allowed_folders: self.options.allowed_folders.clone(),
            ..ImportOptions::default()
        };
        self.other(ModelLocation::File(path), options)
    }

    fn other(&self, location: ModelLocation, options: ImportOptions) -> Self {
        Self {
            location,
            options,
            layout: None,
            alternative: None,
            with: Vec::new(),
            is_fresh: false,
            car: self.car.clone(),
            received: None,
        }
    }

    /// The name of the built-in scene that this is, unless that is a game's.
    pub fn built_in_building(&self) -> Option<&'static str> {
        match self.location {
            ModelLocation::BuiltIn(i) => {
                (!matches!(BUILT_IN[i].kind, Kind::Game(_))).then_some(BUILT_IN[i].name)
            }
            ModelLocation::File(_) => None,
        }
    }

    /// The scene's name, as part of a file's name.
    pub fn file_stem(&self) -> String {
        store::file_stem(&Path::new(&self.to_string()).with_extension("").to_string_lossy())
    }

    pub fn path(&self) -> Option<&Path> {
        if let ModelLocation::File(path) = &self.location { Some(path) } else { None }
    }

    /// Gives the rink its next built-in shape of car.
    pub fn with_other_car(&self) -> Self {
        let next = if let ModelLocation::BuiltIn(i) = self.car { (i + 1) % CARS.len() } else { 0 };
        Self { car: ModelLocation::BuiltIn(next), ..self.clone() }
    }

    /// The built-in scenes, then this one if it is not among them.
    pub fn with_built_in(&self) -> Vec<Self> {
        let plain = |i| self.other(ModelLocation::BuiltIn(i), ImportOptions::default());
        let mut all: Vec<_> = (0..BUILT_IN.len()).map(plain).collect();
        match self.location {
            ModelLocation::BuiltIn(i) => all[i] = self.clone(),
            ModelLocation::File(_) => all.push(self.clone()),
        }
        all
    }

    pub fn game(&self) -> Option<GameKind> {
        if let Kind::Game(game) = self.built_in()? { Some(game) } else { None }
    }

    pub fn read_model(&self) -> Result<Import> {
        match &self.location {
            ModelLocation::BuiltIn(i) => Import::of_bytes(BUILT_IN[*i].model, None, &self.options),
            ModelLocation::File(path) => Import::of_file(path, &self.options),
        }
    }

    pub fn read_car(&self) -> Result<Import> {
        match &self.car {
            ModelLocation::BuiltIn(i) => Import::of_bytes(CARS[*i].model, None, &self.options),
            ModelLocation::File(path) => Import::of_file(path, &self.options),
        }
    }

    #[cfg(test)]
    pub fn load(&self) -> Result<Imported> {
        self.complete(self.read_model()?, Vec::new(), || self.read_car())
    }

    /// Makes the scene from its imports. `car` is called only for the rink.
    pub fn complete(
        &self,
        model: Import,
        linked: Vec<LinkedImport>,
        car: impl FnOnce() -> Result<Import>,
    ) -> Result<Imported> {
        let start = self.built_in().map(start_of).transpose()?;
        let options = ImportOptions { is_fully_marked: start.is_some(), start, ..self.options.clone() };
        let mut imported = model.complete(linked, &options)?;
        if self.game() == Some(GameKind::Rink) {
            imported = car().and_then(|car| add_cars(imported, car)).context("the car cannot be used")?;
        }
        let model = &mut imported.model;
        if self.built_in() == Some(Kind::House) {
            model.lamps.iter_mut().for_each(|lamp| lamp.waits_for_dusk = true);
            name_rooms_of_house(model)?;
        } else if self.built_in() == Some(Kind::Plot) {
            (model.is_building, model.building_bounds, model.rooms_bounds) = (true, PLOT, PLOT);
            if options.is_landscaped {
                model.materials[0].make_grass();
                model.plot = Some(Plot { ground: model.bounds, site: PLOT });
            }
        }
        for object in imported.model.objects.iter_mut().filter(|object| object.is_movable()) {
            object.is_dynamic = self.game().is_some();
        }
        Ok(imported)
    }

    pub fn tour(&self) -> Result<Option<Route>> {
        (self.built_in() == Some(Kind::House)).then(|| parse_json(HOUSE_TOUR)).transpose()
    }

    pub fn views(&self) -> Result<Option<CameraPath>> {
        (self.built_in() == Some(Kind::House)).then(|| parse_json(HOUSE_VIEWS)).transpose()
    }

    /// The built-in scene that this is. Scaled or turned, it no longer fits its tour or its game, and is a model like any other.
    fn built_in(&self) -> Option<Kind> {
        let ImportOptions { metres_per_unit, z_up, .. } = self.options;
        match self.location {
            ModelLocation::BuiltIn(i) if metres_per_unit.unwrap_or(1.0) == 1.0 && z_up != Some(true) => {
                Some(BUILT_IN[i].kind)
            }
            _ => None,
        }
    }
}

fn add_cars(rink: Imported, car: Import) -> Result<Imported> {
    let cars = CAR_COLOURS.into_iter().enumerate().map(|(i, colour)| {
        // Two rows, already going round.
        let at = vec3(3.2 * (i % 4) as f32 - 4.8, 0.0, if i < 4 { 2.4 } else { -2.4 });
        let pose = Pose::from_parts(at, Quat::from_rotation_y(yaw_of(-at) - 0.6 - 0.13 * i as f32));
        fleet::Vehicle { name: format!("Car {}", i + 1), pose, colour }
    });
    fleet::add_copies(
        rink,
        car.complete(Vec::new(), &ImportOptions::fully_marked())?.model,
        &CAR_SIZE,
        cars.collect(),
    )
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.location {
            ModelLocation::BuiltIn(i) => out.write_str(BUILT_IN[*i].title),
            ModelLocation::File(path) => path.file_name().unwrap_or_default().display().fmt(out),
        }
    }
}

fn name_rooms_of_house(house: &mut Model) -> Result<()> {
    for RoomName { name, point } in parse_json::<Vec<_>>(HOUSE_ROOMS)? {
        let point = house.to_local(point)?;
        if let Some(room) = house.rooms.iter_mut().find(|room| room.contains(point)) {
            room.name = name;
        }
    }
    Ok(())
}

fn start_of(kind: Kind) -> Result<Standpoint> {
    Ok(match kind {
        // The tour's first leg is where a visitor starts.
        Kind::House => {
            let tour: Route = parse_json(HOUSE_TOUR)?;
            Standpoint {
                feet: tour.points[0].as_vec3(),
                yaw: yaw_of((tour.points[1] - tour.points[0]).as_vec3()),
            }
        }
        // At the barrier, and at the near end of the table.
        Kind::Game(GameKind::Rink) => Standpoint { feet: Vec3::Z * 5.8, yaw: 0.0 },
        Kind::Game(GameKind::Hockey) => Standpoint { feet: Vec3::Z * 1.3, yaw: 0.0 },
        Kind::Plot => Standpoint { feet: Vec3::Z * PLOT.maxs.z, yaw: 0.0 },
    })
}

/// Reads a route or a camera path.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    import::read_file(path)
        .and_then(|bytes| parse_json(&bytes))
        .with_context(|| format!("cannot read {}", path.display()))
}

fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(serde_json::from_str(&store::decode_text(bytes)?)?)
}
