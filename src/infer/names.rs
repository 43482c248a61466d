//! What a node's name says that it is.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::classes::Class;
use crate::model::authored::AuthoredNode;

/// A word with a star before it may end a compound, as in Esstisch.
const WORDS: &[(Class, &str)] = &[
    (Class::Wall, "wall partition *wand mur muro pared parete muur стена"),
    (Class::Slab, "floor slab boden suelo"),
    (Class::Ceiling, "ceiling plafond techo"),
    (Class::Roof, "roof dach toit"),
    (Class::Stair, "stair stairs staircase step tread riser *treppe escalier escalera лестница"),
    (Class::Railing, "railing handrail baluster geländer"),
    (Class::Window, "window fixed casement skylight *fenster fenêtre ventana finestra окно"),
    (Class::Beam, "beam lintel"),
    (Class::Column, "column pillar"),
    (Class::Foundation, "foundation footing"),
    (Class::Covering, "covering skirting threshold sill"),
    (Class::Member, "member mullion"),
    (Class::Site, "terrain ground fence"),
    (
        Class::Fitting,
        "cabinet casework counter countertop worktop sink basin toilet bath bathtub shower radiator fireplace",
    ),
    (
        Class::Furniture,
        "armchair bed bench bookcase bookshelf chair couch desk dresser furnishing lounger nightstand ottoman \
         piano pouf sideboard sofa stool table wardrobe *bett *stuhl *tisch *sessel *schrank hocker canapé chaise \
         fauteuil cama mesa silla sillón divano letto sedia tavolo stoel tafel krzesło krzeslo stolik диван \
         кровать стол стул кресло",
    ),
    (Class::Door, "door *tür tuer porte puerta porta deur drzwi dörr дверь 门 門 ドア"),
    (Class::Space, "ifcspace ifcopeningelement"),
    (Class::Sky, "sky skybox skydome skysphere cloud clouds hdri backdrop background panorama"),
    (Class::Lamp, "lamp *lampe *leuchte"),
];

/// [`WORDS`], arranged for looking up.
#[derive(Default)]
struct Vocabulary {
    whole_words: FxHashMap<&'static str, Class>,
    endings: Vec<(&'static str, Class)>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut vocabulary = Vocabulary::default();
    for &(class, words) in WORDS {
        for word in words.split_whitespace() {
            match word.strip_prefix('*') {
                Some(ending) => vocabulary.endings.push((ending, class)),
                None => _ = vocabulary.whole_words.insert(word, class),
            }
        }
    }
    vocabulary
});

/// What each node is: by the class that its file states, or else by its name, or else by its type's name.
pub fn classes_of(nodes: &[AuthoredNode]) -> Vec<Option<Class>> {
    // By address, since a million instances may share one long name.
    let mut known = FxHashMap::default();
    let classes = nodes.iter().map(|node| {
        let stated = node.element.as_ref().map(|element| &element.class);
        let mut names =
            [stated, node.is_named.then_some(&node.name), node.type_name.as_ref()].into_iter().flatten();
        names.find_map(|name| *known.entry(Arc::as_ptr(name)).or_insert_with(|| class_of(name)))
    });
    classes.collect()
}

/// The last word that means anything decides, as in "Dining room chair". A fitting is one whatever follows.
fn class_of(name: &str) -> Option<Class> {
    let unsplit = name.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase);
    let found: Vec<_> =
        words(name).into_iter().chain(unsplit).filter_map(|word| class_of_word(&word)).collect();
    found.iter().find(|&&class| class == Class::Fitting).or(found.last()).copied()
}

fn class_of_word(word: &str) -> Option<Class> {
    let by_ending =
        || VOCABULARY.endings.iter().find(|(ending, _)| word.ends_with(ending)).map(|&(_, class)| class);
    VOCABULARY.whole_words.get(word).copied().or_else(by_ending)
}

/// Split at anything but letters, and where a capital follows a small letter.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_small) = (String::new(), false);
    for c in name.chars() {
        spaced.extend((after_small && c.is_uppercase()).then_some(' '));
        spaced.extend(if c.is_alphabetic() { c } else { ' ' }.to_lowercase());
        after_small = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::Class::*;

    #[test]
    fn names_are_read_as_exporters_write_them() {
        for (name, expected) in [
            ("M_Table-Coffee:0610 x 0610", Some(Furniture)),
            ("DiningChair01", Some(Furniture)),
            ("Esstisch", Some(Furniture)),
            ("Chair rail wall", Some(Wall)),
            ("IfcWallStandardCase", Some(Wall)),
            ("M_Tall Cabinet-Single Door(2)", Some(Fitting)),
            ("Haustür", Some(Door)),
            ("IfcSpace/Kitchen", Some(Space)),
            ("Floor lamp", Some(Lamp)),
            ("Comfortable bedroom", None),
        ] {
            assert_eq!(super::class_of(name), expected, "{name}");
        }
    }
}
