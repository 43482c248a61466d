//! Other 3D formats, and how each becomes one that is read.

/// What to do with a file whose extension is that of a format that is not read.
pub fn conversion_advice(name: &str) -> Option<String> {
    let (format, remedy) = match name.rsplit_once('.')?.1.to_lowercase().as_str() {
        "ifcxml" => ("IFC as XML", "export it again as a plain .ifc file"),
        "ifcx" => ("IFC 5", "export it again as IFC 4"),
        "pln" | "pla" => ("Archicad's own format", "save it from Archicad as IFC"),
        "skp" => ("SketchUp's own format", "export it from SketchUp as a .glb file"),
        "rvt" => ("Revit's own format", "export it from Revit as IFC"),
        "blend" => ("Blender's own format", "export it from Blender as glTF 2.0"),
        "max" | "3ds" => ("3ds Max's own format", "export it from 3ds Max as FBX"),
        "stl" => ("STL", "import it into Blender, and export it as glTF 2.0"),
        _ => return None,
    };
    Some(format!("it is {format}, which is not read; {remedy}"))
}
