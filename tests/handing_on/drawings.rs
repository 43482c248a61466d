//! Plans and sections of rooms that can be worked by hand, measured on the SVG.

use std::fs;

use glam::{DVec2, dvec2};
use serde_json::{Value, json};

use crate::project::{Project, assert_near, cottage};
use crate::support::building::Building;
use crate::support::{command, run};

/// One sheet's lines, in metres, and its words. Each is given with its layer's class.
struct Sheet {
    lines: Vec<(String, Vec<DVec2>)>,
    words: Vec<(String, String)>,
    scale: f64,
}

impl Project {
    fn draw(&self, verb: &str, flags: &str) -> (Vec<Sheet>, Value) {
        let answer = self.run(verb, &format!("{flags} -o out.svg")).done().json();
        (Sheet::all_in(&fs::read_to_string(self.folder.path().join("out.svg")).unwrap()), answer)
    }
}

impl Sheet {
    fn all_in(svg: &str) -> Vec<Self> {
        let document = roxmltree::Document::parse(svg).unwrap();
        let sheets = document.descendants().filter(|node| node.has_attribute("id")).map(|sheet| {
            let marks = |tag| {
                let all = sheet.descendants().filter(move |node| node.has_tag_name(tag));
                all.map(|node| (node.parent().unwrap().attribute("class").unwrap().to_owned(), node))
            };
            let words =
                marks("text").map(|(class, node)| (class, node.text().unwrap_or("").trim().to_owned()));
            let words = Vec::from_iter(words);
            let scale = words.iter().find_map(|(_, own)| own.strip_prefix("Scale 1:")?.split(' ').next());
            let scale: f64 = scale.unwrap().parse().unwrap();
            let lines = marks("path").flat_map(|(class, node)| {
                node.attribute("d").unwrap().split('M').skip(1).map(move |line| {
                    let numbers = Vec::from_iter(line.split(' ').map(|own| own.parse::<f64>().unwrap()));
                    let points = numbers.chunks(2).map(|pair| dvec2(pair[0], pair[1]) * scale / 1000.0);
                    (class.clone(), points.collect())
                })
            });
            Self { lines: lines.collect(), words, scale }
        });
        sheets.collect()
    }

    fn lines_on(&self, class: &str) -> Vec<&Vec<DVec2>> {
        self.lines.iter().filter(|(own, _)| own == class).map(|(_, line)| line).collect()
    }

    fn words_on(&self, class: &str) -> Vec<&str> {
        self.words.iter().filter(|(own, _)| own == class).map(|(_, words)| words.as_str()).collect()
    }

    /// The area that a layer's lines enclose, less its holes.
    fn area_of(&self, class: &str) -> f64 {
        let sides = self.lines_on(class).into_iter().flat_map(|line| line.windows(2));
        sides.map(|pair| pair[0].perp_dot(pair[1]) / 2.0).sum::<f64>().abs()
    }

    /// The corners round a layer, from the top left corner of the walls.
    fn corners_of(&self, class: &str) -> [DVec2; 2] {
        let round = |class| {
            let points = self.lines_on(class).into_iter().flatten();
            points.fold([DVec2::MAX, DVec2::MIN], |[low, high], &at| [low.min(at), high.max(at)])
        };
        round(class).map(|corner| corner - round("wall")[0])
    }

    #[track_caller]
    fn assert_says(&self, class: &str, wanted: &[&str]) {
        let words = self.words_on(class);
        assert!(wanted.iter().all(|own| words.contains(own)), "{words:?} lacks some of {wanted:?}");
    }
}

#[test]
fn a_plan_at_any_angle_has_chains_tags_levels_and_section_marks_and_fills_its_sheet() {
    for turn in [0.0, 25.0] {
        let (sheets, _) = Project::of("cottage.ifc", cottage(turn).text()).draw("plan", "");
        let plan = &sheets[0];
        // The openings of the south wall, and then the walls that meet it.
        plan.assert_says("dimension", &["1200", "2800", "600", "1400", "200", "4000"]);
        plan.assert_says("dimension", &["2667", "133"]);
        assert!(!plan.words_on("dimension").iter().any(|own| ["199", "201"].contains(own)));
        plan.assert_says("dimension", &["7.200 m", "3.400 m"]);
        plan.assert_says(
            "tag",
            &["D1", "1000×2100", "W1", "1200×1100", "sill 900", "W2", "600×400", "sill 1600"],
        );
        plan.assert_says("level", &["FFL ±0.000"]);
        assert_eq!(plan.words_on("section-mark"), ["A", "A", "B", "B"]);
        // The high window is an opening too.
        assert_near(plan.area_of("wall"), 0.2 * (2.0 * 7.2 - 1.2 - 0.6 + 3.0 + 2.0) + 0.1333 * 3.0);
        assert!(7.2 * 1000.0 / plan.scale > 140.0, "1:{}", plan.scale);
    }
}

#[test]
fn a_section_looks_to_the_left_fills_what_it_cuts_and_hides_what_is_behind_a_wall() {
    let mut file = cottage(0.0);
    file.element("IFCSANITARYTERMINAL", "WC", [6.2, 2.3, 0.0], [6.6, 2.95, 0.45]);
    let project = Project::of("cottage.ifc", file.text());
    let (north, answer) = project.draw("section", "--from -1,-0.5 --to 9,-0.5");
    assert_eq!(answer, json!({"views": [{"name": "Section", "from": [-0.2, -0.5], "to": [7.0, -0.5]}]}));
    // The slab, three walls and the ceiling.
    assert_near(north[0].area_of("wall"), 7.2 * 0.2 + 2.5 * 0.5333 + 0.05 * 6.6667);
    north[0].assert_says("room", &["1 Living room", "2 Bathroom", "2.450 m high"]);
    north[0].assert_says("level", &["Ground", "±0.000", "+2.500"]);
    assert!(!north[0].lines_on("ground").is_empty());
    let [low, high] = north[0].corners_of("fittings-beyond");
    [(low.y, 2.05), (high.x, 6.8)].into_iter().for_each(|(found, wanted)| assert_near(found, wanted));

    // The WC is in the other room, and is seen only from there.
    let (east, _) = project.draw("section", "--from 3,-9 --to 3,9");
    let [low, high] = east[0].corners_of("fittings-beyond");
    assert!(low.x > 1.19 && high.x < 2.21, "only the door is seen, and not {low} to {high}");
    let (east, _) = project.draw("section", "--from 5.8,-9 --to 5.8,9");
    assert_near(east[0].corners_of("fittings-beyond")[0].x, 0.25);

    project.run("section", "--from 1,1 --to 1,1 -o out.svg").failed(1, "the same point");
    project.run("section", "--from 9,5 --to -1,5 -o out.svg").failed(1, "none of the building");
    project.run("section", "--from 1,1 -o out.svg").failed(2, "--to");
}

#[test]
fn with_no_cut_given_there_are_two_sections_and_four_elevations_square_to_the_building() {
    let (sheets, answer) = Project::of("cottage.ifc", cottage(15.0).text()).draw("section", "");
    let views = answer["views"].as_array().unwrap();
    let names = [
        "Section A–A",
        "Section B–B",
        "North elevation",
        "East elevation",
        "South elevation",
        "West elevation",
    ];
    assert_eq!(Vec::from_iter(views.iter().map(|view| view["name"].as_str().unwrap())), names);
    for (view, wanted) in views.iter().zip([7.2, 3.4].into_iter().cycle()) {
        let [from, to] =
            ["from", "to"].map(|key| serde_json::from_value::<DVec2>(view[key].clone()).unwrap());
        assert_near(from.distance(to), wanted);
    }
    assert!(sheets[..2].iter().all(|own| own.area_of("wall") > 1.0) && sheets[2].area_of("wall") == 0.0);
    assert_eq!([sheets[2].words_on("tag"), sheets[4].words_on("tag")], [vec![], vec!["W1", "W2"]]);
    // From the north, the wall hides the windows and the partition.
    let upright = sheets[2].lines_on("beyond").into_iter().filter(|line| (line[0].y - line[1].y).abs() > 1.0);
    assert_eq!((upright.count(), sheets[2].lines_on("fittings-beyond").len()), (2, 0));
}

#[test]
fn demolished_work_is_dashed_and_new_work_is_marked() {
    let project = Project::of("cottage.ifc", cottage(0.0).text());
    let wall = json!({"from": [3, 0, 0], "to": [3, 0, -3], "thickness": 0.1, "height": 2.45});
    let door = json!({"at": [3, 0, -1.5], "width": 0.9, "height": 2.1});
    project.edit(json!([{"remove": "Partition"}, {"add_wall": wall}, {"add_door": door}]));
    let (plans, _) = project.draw("plan", "");
    assert_near(plans[0].area_of("new"), 0.1 * 2.1);
    assert_eq!(plans[0].words_on("new-tag"), ["D1", "900×2100"]);
    let [low, high] = plans[0].corners_of("demolished");
    assert!(low.x < 4.21 && (high.y - low.y - 3.0).abs() < 0.01, "{low} to {high}");
    let (sections, _) = project.draw("section", "--from 0,-0.5 --to 1,-0.5");
    assert!(sections[0].area_of("new") > 0.24 && sections[0].area_of("demolished") > 0.48);
    assert!(fs::read_to_string(project.folder.path().join("out.svg")).unwrap().contains("stroke-dasharray"));

    let marked = fs::read(crate::support::data().join("exports/demolished.ifc")).unwrap();
    assert!(Project::of("marked.ifc", marked).draw("plan", "").0[0].area_of("demolished") > 0.1);
}

#[test]
fn a_wheelchair_has_a_turning_circle_only_where_one_fits() {
    for (left, fits) in [(5.71, true), (5.68, false)] {
        let mut file = cottage(0.0);
        file.element("IFCSANITARYTERMINAL", "Bath", [left, 0.0, 0.0], [6.8667, 3.0, 0.5]);
        file.element("IFCMEMBER", "Rail", [4.2, 0.0, 0.0], [4.205, 3.0, 0.1]);
        let (sheets, answer) =
            Project::of("cottage.ifc", file.text()).draw("plan", "--body wheelchair --at 2,0,-1");
        let found = |name: &str| {
            answer["turning_circles"].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap()
        };
        assert_eq!([&found("Living room")["fits"], &found("Bathroom")["fits"]], [true, fits]);
        assert!((found("Bathroom")["diameter"].as_f64().unwrap() - (left - 4.205)).abs() < 0.011);
        assert_eq!(sheets[0].lines_on("turning").len(), 1 + usize::from(fits));
        assert_eq!(sheets[0].words_on("barrier").contains(&"No turning circle"), !fits);
    }
}

#[test]
fn the_title_block_has_what_is_typed_or_else_what_the_file_says() {
    let mut file = cottage(0.0);
    let role = file.add("IFCACTORROLE(.CLIENT.,$,$)");
    file.add(format!("IFCORGANIZATION($,'Lind & <Sons>',$,({role}),$)"));
    let project =
        Project::of("cottage.ifc", file.text().replace("(''),(''),", "(''),('O''Hara Architects'),"));
    project.draw("plan", "").0[0].assert_says("title-block", &["Lind & <Sons>", "O'Hara Architects"]);
    image::RgbImage::new(4, 2).save(project.folder.path().join("logo.png")).unwrap();
    let typed = json!({"title": "Mill House", "client": "Ana", "revision": "P02", "logo": "logo.png"});
    project.write("layout.json", json!({"roomwalk_layout": 3, "project": typed}));
    project.draw("section", "").0[5]
        .assert_says("title-block", &["Mill House", "Ana", "O'Hara Architects", "P02"]);
    assert!(fs::read_to_string(project.folder.path().join("out.svg")).unwrap().contains("data:image/png"));
}

#[test]
fn an_upper_floor_has_its_void() {
    let mut file = cottage(0.0);
    file.add_storey("Upper", 2.7);
    let slab = file.element("IFCSLAB", "Floor", [-0.2, -0.2, -0.2], [7.0, 3.2, 0.0]);
    file.opening(&slab, [1.0, 1.0, -0.3], [3.0, 2.0, 0.1]);
    file.shell();
    let text = file.text();
    let text = String::from_iter(text.split_inclusive('\n').filter(|line| !line.contains("=IFCCOVERING")));
    let (sheets, _) = Project::of("two.ifc", text).draw("plan", "");
    assert_eq!([sheets[0].words_on("void"), sheets[1].words_on("void")], [vec![], vec!["Void"]]);
    let [low, high] = sheets[1].corners_of("void");
    assert!(low.distance(dvec2(1.2, 1.2)) < 0.01 && high.distance(dvec2(3.2, 2.2)) < 0.01, "{low} to {high}");
    sheets[1].assert_says("level", &["FFL +2.700"]);
}

#[test]
fn a_tall_cupboard_is_no_wall_and_the_garden_is_left_off() {
    let mut room = Building::room(2.0);
    room.block("Larder", [-2.0, 0.0, -2.0], [-1.1, 2.25, -1.4]);
    room.block("Rockery", [2.05, 0.0, 0.0], [2.9, 0.4, 1.0]);
    let (sheets, _) = Project::of("room.gltf", room.bytes()).draw("plan", "");
    assert_near(sheets[0].area_of("wall"), 4.0 * 4.0 * 0.02);
    let [low, high] = sheets[0].corners_of("fitting");
    assert!((high - low).distance(dvec2(0.9, 0.6)) < 0.01, "{low} to {high}");
}

#[test]
fn the_house_is_drawn_without_its_shrubs_and_with_neither_its_loft_nor_its_stair_filled_in() {
    let folder = tempfile::tempdir().unwrap();
    let sheets = |verb: &str| {
        run(command(&format!("{verb} house --fresh -o out.svg")).current_dir(&folder)).done();
        Sheet::all_in(&fs::read_to_string(folder.path().join("out.svg")).unwrap())
    };
    let plan = &sheets("plan")[0];
    plan.assert_says("dimension", &["13.800 m", "9.600 m"]);
    assert!(plan.corners_of("fitting")[1].y < plan.corners_of("wall")[1].y + 0.1);
    // The walls, floors and roof that each section cuts come to about 15 m².
    for section in &sheets("section")[..2] {
        assert!((10.0..20.0).contains(&section.area_of("wall")), "{}", section.area_of("wall"));
    }
}
