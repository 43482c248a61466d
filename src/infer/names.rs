//! What a node's name says that it is.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::classes::Class;
use crate::model::authored::AuthoredNode;

/// A word with a star before it may end a compound, as in Esstisch. Chinese, Japanese and Korean put the thing's own
/// word last too, with no space before it.
const WORDS: &[(Class, &str)] = &[
    (Class::Wall, "wall partition *wand mur muro pared parete muur стена *墙 *牆 *壁 *벽"),
    (Class::Slab, "floor slab boden suelo *楼板 *樓板 *地板 *바닥"),
    (Class::Ceiling, "ceiling plafond techo *天花板 *吊顶 *天井 *천장"),
    (Class::Roof, "roof dach toit *屋顶 *屋頂 *屋根 *지붕"),
    (
        Class::Stair,
        "stair stairs staircase step tread riser *treppe escalier escalera лестница *楼梯 *樓梯 *階段 *계단",
    ),
    (Class::Railing, "railing handrail baluster geländer *栏杆 *欄杆 *扶手 *手摺 *난간"),
    (Class::Window, "window fixed casement skylight *fenster fenêtre ventana finestra окно *窗 *窓 *창문"),
    (Class::Beam, "beam lintel *梁"),
    (Class::Column, "column pillar *柱 *기둥"),
    (Class::Foundation, "foundation footing *基础 *基礎"),
    (Class::Covering, "covering skirting threshold sill"),
    (Class::Member, "member mullion *竖梃"),
    (Class::Site, "terrain ground fence"),
    (
        Class::Fitting,
        "cabinet casework counter countertop worktop sink basin toilet bath bathtub shower radiator fireplace \
         *橱柜 *柜门 *马桶 *便器 *浴缸 *浴槽",
    ),
    (
        Class::Furniture,
        "armchair bed bench bookcase bookshelf chair couch desk dresser furnishing lounger nightstand ottoman \
         piano pouf sideboard sofa stool table wardrobe *bett *stuhl *tisch *sessel *schrank hocker canapé chaise \
         fauteuil cama mesa silla sillón divano letto sedia tavolo stoel tafel krzesło krzeslo stolik диван \
         кровать стол стул кресло *沙发 *沙發 *桌 *桌子 *椅 *椅子 *茶几 *衣柜 *人床 *ソファ *テーブル *ベッド *의자 *소파 *침대",
    ),
    (Class::Door, "door *tür tuer porte puerta porta *deur drzwi *dörr дверь *门 *門 *ドア *扉 *戸 *문"),
    (Class::Space, "ifcspace ifcopeningelement"),
    (Class::Sky, "sky skybox skydome skysphere cloud clouds hdri backdrop background panorama"),
    (Class::Lamp, "lamp *lampe *leuchte *灯"),
];

/// What a sliding door's name has somewhere in it.
const SLIDING: &str = "sliding slider pocket schiebe coulissant corredera corrediza scorrevol schuif skjut раздвиж \
                       推拉 移门 引き戸 引戸 引違 片引 スライド 미닫이";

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
    // Names are looked up by address, since a million instances may share one long name.
    let mut known = FxHashMap::default();
    let classes = nodes.iter().map(|node| {
        let stated = node.element.as_ref().map(|element| &element.class);
        let mut names =
            [stated, node.is_named.then_some(&node.name), node.type_name.as_ref()].into_iter().flatten();
        names.find_map(|name| *known.entry(Arc::as_ptr(name)).or_insert_with(|| class_of(name)))
    });
    classes.collect()
}

/// Whether the name of a door's node, of its type or of its parent says that it slides.
pub fn says_sliding(nodes: &[AuthoredNode], node: usize) -> bool {
    let own = &nodes[node];
    let mut names = [Some(&own.name), own.type_name.as_ref(), own.parent.map(|parent| &nodes[parent].name)]
        .into_iter()
        .flatten()
        .map(|name| name.to_lowercase());
    names.any(|name| SLIDING.split_whitespace().any(|stem| name.contains(stem)))
}

/// Whether a name is a mirror's, and not that of its frame, or of something that was copied in mirror image.
pub fn says_mirror(name: &str) -> bool {
    const MIRROR: &str =
        "mirror spiegel miroir espejo specchio espelho spegel lustro зеркало 镜 镜子 鏡 ミラー 거울";
    const AROUND_IT: &str = "frame rahmen cadre marco cornice wall door";
    let words = words(name);
    let has =
        |list: &str| words.iter().any(|word| list.split_whitespace().any(|known| word.ends_with(known)));
    has(MIRROR)
        && !words.last().is_some_and(|last| AROUND_IT.split_whitespace().any(|known| last.ends_with(known)))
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

/// Split at anything but letters, where a capital follows a small letter, and where a script with no case begins or ends.
fn words(name: &str) -> Vec<String> {
    let has_case = |c: char| c.is_lowercase() || c.is_uppercase();
    let (mut spaced, mut before) = (String::new(), ' ');
    for c in name.chars() {
        let starts_word = (before.is_lowercase() && c.is_uppercase()) || has_case(before) != has_case(c);
        spaced.extend(starts_word.then_some(' '));
        spaced.extend(if c.is_alphabetic() { c } else { ' ' }.to_lowercase());
        before = c;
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
            ("推拉门 1800 x 2400", Some(Door)),
            ("双扇防火门M1521", Some(Door)),
            ("片開きドア", Some(Door)),
            ("基本墙 内部", Some(Wall)),
            ("三人沙发", Some(Furniture)),
            ("门厅", None),
            ("창문", Some(Window)),
            ("Comfortable bedroom", None),
        ] {
            assert_eq!(super::class_of(name), expected, "{name}");
        }
    }
}
