//! Whom a project is for, who has designed it, and which revision the file is.

use ifc_lite_core::{IfcType, Token, decode_ifc_string, parse_entity};

use super::site::is_placeholder;
use super::step::{Entities, Entity};
use crate::model::Credits;

/// A header is within this many bytes of the file's start.
const HEAD_BYTES: usize = 1 << 14;
/// Archicad names this practice until its user names another.
const ARCHICAD_PRACTICE: &str = "Building Designer Office";

/// A stated role comes first, then the project's properties as Revit writes them, and last the file's own author.
pub fn read(entities: &Entities) -> Credits {
    let makers = entities
        .all(IfcType::IfcApplication)
        .filter_map(|own| Some(entities.follow(&own, "ApplicationDeveloper")?.text("Name")?.to_owned()));
    let makers = Vec::from_iter(makers);
    let is_given =
        |name: &String| !is_placeholder(name) && !makers.contains(name) && name != ARCHICAD_PRACTICE;
    let owners = entities.all(IfcType::IfcProject).filter_map(|project| {
        let user = entities.follow(&entities.follow(&project, "OwnerHistory")?, "OwningUser")?;
        Some(entities.follow(&user, "TheOrganization")?.text("Name")?.trim().to_owned())
    });
    let documents = entities.all(IfcType::IfcDocumentInformation);
    let mut revisions = properties(entities, &["Project Revision", "ProjectRevision"])
        .chain(documents.filter_map(|own| Some(own.text("Revision")?.trim().to_owned())));
    Credits {
        client: with_role(entities, &["CLIENT", "OWNER", "BUILDINGOWNER"])
            .chain(properties(entities, &["Client Name"]))
            .find(is_given),
        practice: with_role(entities, &["ARCHITECT"])
            .chain(properties(entities, &["Organization Name"]))
            .chain(owners)
            .chain(organisation_in_header(entities.file.bytes()))
            .find(is_given),
        revision: revisions.next(),
    }
}

/// The names of the organisations, and then of the people, that have one of some roles.
fn with_role<'a>(entities: &'a Entities, roles: &'a [&str]) -> impl Iterator<Item = String> {
    let actors = [IfcType::IfcOrganization, IfcType::IfcPersonAndOrganization, IfcType::IfcPerson];
    let has_role = move |actor: &Entity| {
        entities
            .follow_all(actor, "Roles")
            .any(|own| own.enumeration("Role").is_some_and(|own| roles.contains(&own)))
    };
    actors.into_iter().flat_map(|class| entities.all(class)).filter(has_role).flat_map(|actor| {
        let members = ["TheOrganization", "ThePerson"].map(|key| entities.follow(&actor, key));
        members.into_iter().flatten().chain([actor]).map(|own| {
            Vec::from_iter(["Name", "GivenName", "FamilyName"].into_iter().filter_map(|key| own.text(key)))
                .join(" ")
        })
    })
}

fn properties<'a>(entities: &'a Entities, names: &'a [&str]) -> impl Iterator<Item = String> {
    names.iter().flat_map(|&name| {
        let all = entities.all_that_mention(IfcType::IfcPropertySingleValue, name);
        all.filter(move |own| own.text("Name") == Some(name)).filter_map(|own| {
            // A typed value is a list of its type's name and the value.
            let value = own.value("NominalValue")?.as_list()?.last()?.as_string()?.trim();
            (!value.is_empty()).then(|| value.to_owned())
        })
    })
}

fn organisation_in_header(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]);
    let record = format!("#1=FILE_NAME{}", head.split_once("FILE_NAME")?.1.trim_start());
    match parse_entity(&record).ok()?.2.get(3)? {
        Token::List(names) => match names.first()? {
            Token::String(name) => {
                Some(decode_ifc_string(&String::from_utf8_lossy(name).replace("''", "'")).trim().to_owned())
            }
            _ => None,
        },
        _ => None,
    }
}
