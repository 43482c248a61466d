//! What a node's or material's name says that it is.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Building,
    /// Built in, as a kitchen is. Its doors lead nowhere.
    Fitting,
    Furniture,
    Door,
    /// A room's air, or the hole for a door, as BIM programs export them.
    Volume,
    Sky,
    /// It stands or hangs, and only its place says which.
    Lamp,
}

/// A word with a star before it may end a compound, as in Esstisch.
const WORDS: [(Meaning, &str); 7] = [
    (
        Meaning::Building,
        "wall floor slab ceiling roof stair stairs staircase step tread riser railing handrail baluster window \
         fixed casement skylight beam column pillar foundation footing lintel threshold sill partition skirting \
         mullion covering member terrain ground fence *wand boden *treppe *fenster dach geländer mur escalier \
         fenêtre plafond toit muro pared suelo escalera ventana techo parete finestra muur стена окно лестница",
    ),
    (
        Meaning::Fitting,
        "cabinet casework counter countertop worktop sink basin toilet bath bathtub shower radiator fireplace",
    ),
    (
        Meaning::Furniture,
        "armchair bed bench bookcase bookshelf chair couch desk dresser furnishing lounger nightstand ottoman \
         piano pouf sideboard sofa stool table wardrobe *bett *stuhl *tisch *sessel *schrank hocker canapé chaise \
         fauteuil cama mesa silla sillón divano letto sedia tavolo stoel tafel krzesło krzeslo stolik диван \
         кровать стол стул кресло",
    ),
    (Meaning::Door, "door *tür tuer porte puerta porta deur drzwi dörr дверь 门 門 ドア"),
    (Meaning::Volume, "ifcspace ifcopeningelement"),
    (Meaning::Sky, "sky skybox skydome skysphere cloud clouds hdri backdrop background panorama"),
    (Meaning::Lamp, "lamp *lampe *leuchte"),
];

/// The last word that means anything decides, as in "Dining room chair". A fitting is one whatever follows.
pub fn meaning(name: &str) -> Option<Meaning> {
    let words = words(name);
    let whole = name.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase);
    let found: Vec<_> = words.into_iter().chain(whole).filter_map(|word| of_word(&word)).collect();
    found.iter().find(|&&meaning| meaning == Meaning::Fitting).or(found.last()).copied()
}

fn of_word(word: &str) -> Option<Meaning> {
    static KNOWN: std::sync::LazyLock<Vec<(&str, Meaning)>> = std::sync::LazyLock::new(|| {
        WORDS
            .iter()
            .flat_map(|(meaning, list)| list.split_whitespace().map(|word| (word, *meaning)))
            .collect()
    });
    let is = |known: &str| known.strip_prefix('*').map_or(word == known, |ending| word.ends_with(ending));
    KNOWN.iter().filter(|_| !word.is_empty()).find(|(known, _)| is(known)).map(|(_, meaning)| *meaning)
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
    use super::Meaning::*;

    #[test]
    fn names_are_read_as_exporters_write_them() {
        for (name, expected) in [
            ("M_Table-Coffee:0610 x 0610", Some(Furniture)),
            ("DiningChair01", Some(Furniture)),
            ("Esstisch", Some(Furniture)),
            ("Chair rail wall", Some(Building)),
            ("IfcWallStandardCase", Some(Building)),
            ("M_Tall Cabinet-Single Door(2)", Some(Fitting)),
            ("Haustür", Some(Door)),
            ("IfcSpace/Kitchen", Some(Volume)),
            ("Floor lamp", Some(Lamp)),
            ("Comfortable bedroom", None),
        ] {
            assert_eq!(super::meaning(name), expected, "{name}");
        }
    }
}
