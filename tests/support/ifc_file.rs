//! Writes small IFC files. Lengths are given in metres with Z up, and written in the file's own unit.
#![allow(dead_code, reason = "each test binary uses a part of this")]

/// An IFC file in the making. Entities are referred to as the file does it: `#12`.
#[derive(Clone)]
pub struct IfcFile {
    schema: String,
    metres_per_unit: f64,
    records: Vec<String>,
    pub context: String,
    pub building: String,
    /// Where new products go.
    pub storey: String,
    /// The placement that they get. At first it is the storey's.
    pub placement: String,
    building_placement: String,
}

impl IfcFile {
    pub const SCHEMAS: [&str; 3] = ["IFC2X3", "IFC4", "IFC4X3_ADD2"];

    /// In metres, with one storey, called Ground.
    pub fn new() -> Self {
        Self::with("IFC4", 1.0, [0.0; 3])
    }

    /// `origin` is where the site lies in the file's world.
    pub fn with(schema: &str, metres_per_unit: f64, origin: [f64; 3]) -> Self {
        let [context, building, storey, placement, building_placement] = Default::default();
        let (schema, records) = (schema.to_owned(), Vec::new());
        let mut file = Self {
            schema,
            metres_per_unit,
            records,
            context,
            building,
            storey,
            placement,
            building_placement,
        };
        let unit = if metres_per_unit == 0.001 {
            file.add("IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.)")
        } else if metres_per_unit == 1.0 {
            file.add("IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)")
        } else {
            let metre = file.add("IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)");
            let factor =
                file.add(format!("IFCMEASUREWITHUNIT(IFCLENGTHMEASURE({metres_per_unit:?}),{metre})"));
            let length = file.add("IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0)");
            file.add(format!("IFCCONVERSIONBASEDUNIT({length},.LENGTHUNIT.,'FOOT',{factor})"))
        };
        let (units, axes) = (file.add(format!("IFCUNITASSIGNMENT(({unit}))")), file.axes([0.0; 3], 0.0));
        file.context = file.add(format!("IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,{axes},$)"));
        let project = file.rooted("IFCPROJECT", "Project", &format!("$,$,$,({}),{units}", file.context));
        let placement = file.place("$", origin, 0.0);
        let site = file.rooted("IFCSITE", "Site", &format!("$,{placement},$,$,.ELEMENT.,$,$,$,$,$"));
        file.building_placement = file.place(&placement, [0.0; 3], 0.0);
        file.building = file.rooted(
            "IFCBUILDING",
            "Building",
            &format!("$,{},$,$,.ELEMENT.,$,$,$", file.building_placement),
        );
        file.aggregate(&project, &site);
        file.aggregate(&site, &file.building.clone());
        file.add_storey("Ground", 0.0);
        file
    }

    /// A slab, and two rooms of 12 and 8 m² in a ring of walls, with a door between them at X = 4.
    pub fn furnish(&mut self) {
        self.element("IFCSLAB", "Slab", [-0.2, -0.2, -0.2], [7.0, 3.2, 0.0]);
        self.shell();
        let sofa = self.element("IFCFURNISHINGELEMENT", "Sofa", [0.5, 2.0, 0.0], [2.5, 2.8, 0.8]);
        self.properties(&sofa, "Pset_Sofa", &[("Seats", "IFCINTEGER(3)")]);
        self.element("IFCFLOWTERMINAL", "WC", [6.2, 2.3, 0.0], [6.6, 2.95, 0.45]);
    }

    /// The same rooms, with nothing under them or in them.
    pub fn shell(&mut self) {
        self.element("IFCWALL", "South", [-0.2, -0.2, 0.0], [7.0, 0.0, 2.5]);
        self.element("IFCWALL", "North", [-0.2, 3.0, 0.0], [7.0, 3.2, 2.5]);
        self.element("IFCWALL", "West", [-0.2, 0.0, 0.0], [0.0, 3.0, 2.5]);
        self.element("IFCWALL", "East", [6.8667, 0.0, 0.0], [7.0, 3.0, 2.5]);
        self.element("IFCCOVERING", "Ceiling", [0.0, 0.0, 2.45], [6.8667, 3.0, 2.5]);
        let partition = self.element("IFCWALL", "Partition", [4.0, 0.0, 0.0], [4.2, 3.0, 2.5]);
        self.opening(&partition, [3.9, 1.0, 0.0], [4.3, 2.0, 2.1]);
        self.space("1", "Living room", [0.0; 3], [4.0, 3.0, 2.45]);
        self.space("2", "Bathroom", [4.2, 0.0, 0.0], [6.8667, 3.0, 2.45]);
        let storey_placement = self.placement.clone();
        self.placement = self.place(&storey_placement, [4.2, 1.0, 0.0], 90.0);
        let mut items = self.door_frame(1.0);
        items.push(self.block([0.05, 0.16, 0.0], [0.95, 0.2, 2.05]));
        self.door("Door", "SINGLE_SWING_LEFT", &items);
        self.placement = storey_placement;
    }

    pub fn add(&mut self, record: impl Into<String>) -> String {
        self.records.push(record.into());
        format!("#{}", self.records.len())
    }

    /// An entity with a GlobalId and a name. `rest` is what follows its description.
    pub fn rooted(&mut self, class: &str, name: &str, rest: &str) -> String {
        let id = Self::global_id(&format!("#{}", self.records.len() + 1));
        self.add(format!("{class}('{id}',$,'{name}',$,{rest})"))
    }

    pub fn global_id(entity: &str) -> String {
        format!("2{:0>21}", &entity[1..])
    }

    fn lengths(&self, metres: &[f64]) -> String {
        Vec::from_iter(metres.iter().map(|metres| format!("{:.9}", metres / self.metres_per_unit))).join(",")
    }

    pub fn point(&mut self, at: &[f64]) -> String {
        self.add(format!("IFCCARTESIANPOINT(({}))", self.lengths(at)))
    }

    /// Turned about Z.
    pub fn axes(&mut self, at: [f64; 3], degrees: f64) -> String {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let (at, up) = (self.point(&at), self.add("IFCDIRECTION((0.,0.,1.))"));
        let x = self.add(format!("IFCDIRECTION(({cos:.12},{sin:.12},0.))"));
        self.add(format!("IFCAXIS2PLACEMENT3D({at},{up},{x})"))
    }

    pub fn place(&mut self, within: &str, at: [f64; 3], degrees: f64) -> String {
        let axes = self.axes(at, degrees);
        self.add(format!("IFCLOCALPLACEMENT({within},{axes})"))
    }

    pub fn aggregate(&mut self, whole: &str, part: &str) {
        self.rooted("IFCRELAGGREGATES", "", &format!("{whole},({part})"));
    }

    pub fn add_storey(&mut self, name: &str, elevation: f64) {
        self.placement = self.place(&self.building_placement.clone(), [0.0, 0.0, elevation], 0.0);
        let rest = format!("$,{},$,$,.ELEMENT.,{}", self.placement, self.lengths(&[elevation]));
        self.storey = self.rooted("IFCBUILDINGSTOREY", name, &rest);
        self.aggregate(&self.building.clone(), &self.storey.clone());
    }

    /// An outline, with its first corner at `at`, turned about that and extruded upwards.
    pub fn prism(&mut self, outline: &[[f64; 2]], at: [f64; 3], degrees: f64, height: f64) -> String {
        let corners = Vec::from_iter(outline.iter().map(|corner| self.point(corner)));
        let line = self.add(format!("IFCPOLYLINE(({},{}))", corners.join(","), corners[0]));
        let profile = self.add(format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{line})"));
        let (axes, up) = (self.axes(at, degrees), self.add("IFCDIRECTION((0.,0.,1.))"));
        self.add(format!("IFCEXTRUDEDAREASOLID({profile},{axes},{up},{})", self.lengths(&[height])))
    }

    pub fn block(&mut self, min: [f64; 3], max: [f64; 3]) -> String {
        let [x, y, z] = [0, 1, 2].map(|axis| max[axis] - min[axis]);
        self.prism(&[[0.0, 0.0], [x, 0.0], [x, y], [0.0, y]], min, 0.0, z)
    }

    /// A round pipe that stands upright on a point.
    pub fn pipe(&mut self, name: &str, at: [f64; 3], radius: f64, length: f64) -> String {
        let (axes, up) = (self.axes(at, 0.0), self.add("IFCDIRECTION((0.,0.,1.))"));
        let profile = self.add(format!("IFCCIRCLEPROFILEDEF(.AREA.,$,$,{})", self.lengths(&[radius])));
        let solid =
            self.add(format!("IFCEXTRUDEDAREASOLID({profile},{axes},{up},{})", self.lengths(&[length])));
        self.made_of("IFCPIPESEGMENT", name, &[solid])
    }

    /// So many storeys, 3 m apart, of one room that is `length` along X and 3 m along Y. Each has a window in its south
    /// wall, 1 to 3 m from its west end. A lift's shaft stands against that end, with an opening `lift_door` wide.
    pub fn block_of_storeys(storeys: u8, length: f64, lift_door: f64) -> Self {
        let mut file = Self::with("IFC4", 0.001, [0.0; 3]);
        for storey in 0..storeys {
            if storey > 0 {
                file.add_storey(&format!("Floor {storey}"), 3.0 * f64::from(storey));
            }
            file.element("IFCSLAB", "Floor", [-0.2, -0.2, -0.2], [length + 0.2, 3.2, 0.0]);
            let south = file.element("IFCWALL", "South", [-2.4, -0.2, 0.0], [length + 0.2, 0.0, 2.8]);
            file.opening(&south, [1.0, -0.3, 0.9], [3.0, 0.1, 2.2]);
            file.element("IFCWALL", "North", [-2.4, 3.0, 0.0], [length + 0.2, 3.2, 2.8]);
            file.element("IFCWALL", "East", [length, 0.0, 0.0], [length + 0.2, 3.0, 2.8]);
            file.element("IFCWALL", "Shaft", [-2.4, 0.0, 0.0], [-2.2, 3.0, 2.8]);
            let west = file.element("IFCWALL", "West", [-0.2, 0.0, 0.0], [0.0, 3.0, 2.8]);
            file.opening(&west, [-0.3, 1.5 - lift_door / 2.0, 0.0], [0.1, 1.5 + lift_door / 2.0, 2.1]);
            file.space(&storey.to_string(), "Room", [0.0; 3], [length, 3.0, 2.8]);
            if storey == 0 {
                file.element(
                    "IFCTRANSPORTELEMENT",
                    "Outdoor transporter",
                    [-2.0, 0.6, 0.0],
                    [-0.3, 2.4, 2.3],
                );
            }
        }
        file.element("IFCROOF", "Roof", [-2.4, -0.2, 2.8], [length + 0.2, 3.2, 3.0]);
        file
    }

    pub fn representation(&mut self, identifier: &str, kind: &str, items: &[String]) -> String {
        self.add(format!(
            "IFCSHAPEREPRESENTATION({},'{identifier}','{kind}',({}))",
            self.context,
            items.join(",")
        ))
    }

    /// A product that belongs nowhere yet. `rest` is what follows its shape.
    pub fn shaped(&mut self, class: &str, name: &str, representations: &[String], rest: &str) -> String {
        let shape = self.add(format!("IFCPRODUCTDEFINITIONSHAPE($,$,({}))", representations.join(",")));
        self.rooted(class, name, &format!("$,{},{shape},{rest}", self.placement))
    }

    /// An element in the storey.
    pub fn made_of(&mut self, class: &str, name: &str, items: &[String]) -> String {
        let body = self.representation("Body", "SweptSolid", items);
        let element = self.shaped(class, name, &[body], "$");
        self.contain(&element)
    }

    pub fn contain(&mut self, element: &str) -> String {
        self.rooted("IFCRELCONTAINEDINSPATIALSTRUCTURE", "", &format!("({element}),{}", self.storey));
        element.to_owned()
    }

    pub fn element(&mut self, class: &str, name: &str, min: [f64; 3], max: [f64; 3]) -> String {
        let block = self.block(min, max);
        self.made_of(class, name, &[block])
    }

    pub fn opening(&mut self, host: &str, min: [f64; 3], max: [f64; 3]) {
        let block = self.block(min, max);
        let body = self.representation("Body", "SweptSolid", &[block]);
        let opening = self.shaped("IFCOPENINGELEMENT", "Opening", &[body], "$");
        self.rooted("IFCRELVOIDSELEMENT", "", &format!("{host},{opening}"));
    }

    pub fn space(&mut self, number: &str, name: &str, min: [f64; 3], max: [f64; 3]) -> String {
        let block = self.block(min, max);
        let body = self.representation("Body", "SweptSolid", &[block]);
        let space = self.shaped("IFCSPACE", number, &[body], &format!("'{name}',.ELEMENT.,.INTERNAL.,$"));
        self.aggregate(&self.storey.clone(), &space);
        space
    }

    /// Two jambs and a head, 5 cm wide and 20 deep, round a doorway that is 2.1 m high.
    pub fn door_frame(&mut self, width: f64) -> Vec<String> {
        vec![
            self.block([0.0; 3], [0.05, 0.2, 2.05]),
            self.block([width - 0.05, 0.0, 0.0], [width, 0.2, 2.05]),
            self.block([0.0, 0.0, 2.05], [width, 0.2, 2.1]),
        ]
    }

    /// Its operation is given by its type, as each schema has it.
    pub fn door(&mut self, name: &str, operation: &str, items: &[String]) -> String {
        let door = self.made_of("IFCDOOR", name, items);
        let door_type = match self.schema.as_str() {
            "IFC2X3" => {
                self.rooted("IFCDOORSTYLE", "Flush", &format!("$,$,$,$,.{operation}.,.WOOD.,.F.,.F."))
            }
            _ => self.rooted("IFCDOORTYPE", "Flush", &format!("$,$,$,$,$,.DOOR.,.{operation}.,.F.,$")),
        };
        self.rooted("IFCRELDEFINESBYTYPE", "", &format!("({door}),{door_type}"));
        door
    }

    pub fn property_set(&mut self, name: &str, values: &[(&str, &str)]) -> String {
        let single =
            |(name, value): &(&str, &str)| self.add(format!("IFCPROPERTYSINGLEVALUE('{name}',$,{value},$)"));
        let values = Vec::from_iter(values.iter().map(single));
        self.rooted("IFCPROPERTYSET", name, &format!("({})", values.join(",")))
    }

    pub fn define(&mut self, object: &str, set: &str) {
        self.rooted("IFCRELDEFINESBYPROPERTIES", "", &format!("({object}),{set}"));
    }

    pub fn properties(&mut self, object: &str, name: &str, values: &[(&str, &str)]) {
        let set = self.property_set(name, values);
        self.define(object, &set);
    }

    /// Styles an item, or nothing if that is `$`. Returns the `IfcStyledItem`.
    pub fn colour(&mut self, item: &str, name: &str, [red, green, blue, opacity]: [f64; 4]) -> String {
        let colour = self.add(format!("IFCCOLOURRGB($,{red:?},{green:?},{blue:?})"));
        let shading = self
            .add(format!("IFCSURFACESTYLERENDERING({colour},{:?},$,$,$,$,$,$,.NOTDEFINED.)", 1.0 - opacity));
        let mut style = self.add(format!("IFCSURFACESTYLE('{name}',.BOTH.,({shading}))"));
        if self.schema == "IFC2X3" {
            style = self.add(format!("IFCPRESENTATIONSTYLEASSIGNMENT(({style}))"));
        }
        self.add(format!("IFCSTYLEDITEM({item},({style}),$)"))
    }

    pub fn text(&self) -> String {
        let records = self.records.iter().zip(1..).map(|(record, number)| format!("#{number}={record};\n"));
        format!(
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\n\
             FILE_SCHEMA(('{}'));\nENDSEC;\nDATA;\n{}ENDSEC;\nEND-ISO-10303-21;\n",
            self.schema,
            String::from_iter(records)
        )
    }
}
