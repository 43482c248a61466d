//! Other 3D formats, and how each becomes glTF.

const THROUGH_BLENDER: &str = "import it into Blender, and export it as glTF 2.0";

/// What to do with a file whose extension is that of a format that is not read.
pub fn conversion_advice(name: &str) -> Option<String> {
    let (format, remedy) = match name.rsplit_once('.')?.1.to_lowercase().as_str() {
        "ifc" | "ifczip" => ("IFC", "convert it with IfcOpenShell: `IfcConvert model.ifc model.glb`"),
        "skp" => ("SketchUp's own format", "export it from SketchUp as a .glb file"),
        "rvt" => ("Revit's own format", "export it as IFC, and convert that with IfcOpenShell's IfcConvert"),
        "blend" => ("Blender's own format", "export it from Blender as glTF 2.0"),
        "fbx" => ("FBX", THROUGH_BLENDER),
        "obj" => ("OBJ", THROUGH_BLENDER),
        "stl" => ("STL", THROUGH_BLENDER),
        _ => return None,
    };
    Some(format!("it is {format}, and only glTF is read; {remedy}"))
}
