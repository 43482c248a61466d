//! COLLADA's common profile: constant, Lambert, Phong and Blinn effects.

use glam::{Affine2, DVec4};

use super::xml::{Element, Library, children, descend, numbers};
use crate::formats::phong::{ImageFile, PhongMaterial, Texture};
use crate::model::{Sampling, Wrap};

/// What cannot be understood of a material is left plain.
pub fn read<'a>(material: Element<'a>, library: &Library<'a>) -> PhongMaterial<'a> {
    let name = material.attribute("name").or(material.attribute("id")).unwrap_or_default().to_owned();
    let effect = descend(material, &["instance_effect"])
        .and_then(|instance| library.follow(instance, "url", "effect").ok());
    let shading = effect.and_then(|effect| {
        let technique = descend(effect, &["profile_COMMON", "technique"])?;
        ["phong", "blinn", "lambert", "constant"].into_iter().find_map(|kind| descend(technique, &[kind]))
    });
    let Some((effect, shading)) = effect.zip(shading) else {
        return PhongMaterial { name, ..PhongMaterial::default() };
    };
    let values = |tags: [&'a str; 2]| numbers::<f64>(descend(shading, &tags)?).ok();
    let number = |tag| values([tag, "float"])?.first().copied();
    let colour = |tag| {
        let mut channels = values([tag, "color"]).filter(|channels| channels.len() >= 3)?;
        channels.push(1.0);
        Some(DVec4::from_slice(&channels))
    };
    let texture = |tag| texture(descend(shading, &[tag, "texture"])?.attribute("texture")?, effect, library);

    let amount = number("transparency").unwrap_or(1.0);
    let opacity = descend(shading, &["transparent"]).map(|transparent| {
        let colour = colour("transparent");
        let grey = colour.map(|colour| colour.truncate().element_sum() / 3.0);
        match transparent.attribute("opaque") {
            Some("RGB_ZERO") => 1.0 - amount * grey.unwrap_or(0.0),
            Some("RGB_ONE") => amount * grey.unwrap_or(1.0),
            Some("A_ZERO") => 1.0 - amount * colour.map_or(0.0, |colour| colour.w),
            _ => amount * colour.map_or(1.0, |colour| colour.w),
        }
    });
    // A constant effect has no colour but its emission, and is not meant to be a lamp.
    let main = if shading.has_tag_name("constant") { "emission" } else { "diffuse" };
    PhongMaterial {
        name,
        diffuse: colour(main).map(DVec4::truncate),
        emission: colour("emission").filter(|_| main != "emission").unwrap_or_default().truncate(),
        shininess: number("shininess")
            .filter(|_| colour("specular").is_some_and(|colour| colour.truncate().max_element() > 0.0)),
        opacity: opacity.or(number("transparency")),
        diffuse_texture: texture(main),
        opacity_texture: texture("transparent"),
        emission_texture: texture("emission").filter(|_| main != "emission"),
        ..PhongMaterial::default()
    }
}

/// `name` is a sampler of the effect's, which in 1.4 names a surface, which names an image. Some exporters name the image at once.
fn texture<'a>(name: &'a str, effect: Element<'a>, library: &Library<'a>) -> Option<Texture<'a>> {
    let parameter = |sid: &str| {
        let scopes = [effect].into_iter().chain(children(effect, "profile_COMMON"));
        scopes
            .flat_map(|scope| children(scope, "newparam"))
            .find(|parameter| parameter.attribute("sid") == Some(sid.trim()))
    };
    let sampler = parameter(name).and_then(|parameter| descend(parameter, &["sampler2D"]));
    let image_id = sampler.and_then(|sampler| match descend(sampler, &["instance_image"]) {
        Some(instance) => instance.attribute("url"),
        None => {
            descend(parameter(descend(sampler, &["source"])?.text()?)?, &["surface", "init_from"])?.text()
        }
    });
    let file = descend(library.find("image", image_id.unwrap_or(name))?, &["init_from"])?;
    let path = descend(file, &["ref"]).unwrap_or(file).text()?.trim();
    let wrap = |tag| match sampler.and_then(|sampler| descend(sampler, &[tag])?.text()).map(str::trim) {
        Some("CLAMP" | "BORDER") => Wrap::Clamp,
        Some("MIRROR") => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Some(Texture {
        file: ImageFile { names: vec![path.to_owned()], embedded: None },
        sampling: Sampling { wrap: ["wrap_s", "wrap_t"].map(wrap), nearest: false },
        transform: Affine2::IDENTITY,
    })
}
