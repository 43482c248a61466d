//! Names in any script: the fonts that our own lacks, and right-to-left words.

use std::sync::{Arc, LazyLock};

use egui::Context;
use egui::epaint::text::{FallbackRequest, FontProvider};
use egui_system_font_provider::SystemFontProvider;
use unicode_bidi::BidiInfo;

use crate::log::printable;

/// Every canvas shares one list of them.
static SYSTEM_FONTS: LazyLock<SystemFontProvider> = LazyLock::new(SystemFontProvider::new);

/// Starts to list them on another thread, so that no frame need wait for that.
pub fn find_system_fonts() {
    LazyLock::force(&SYSTEM_FONTS);
}

pub fn fall_back_on_system_fonts(context: &Context) {
    context.add_font_provider(Arc::new(|request: &FallbackRequest| SYSTEM_FONTS.font_for(request)));
}

/// Text from a file or a user, as egui must be given it. egui shapes a word of Arabic or Hebrew rightly, but lays the
/// words out from left to right, so they are put in the order that they are seen in.
pub fn displayed(text: &str) -> String {
    let text = printable(text);
    let bidi = BidiInfo::new(&text, None);
    if !bidi.has_rtl() {
        return text;
    }
    let lines = bidi.paragraphs.iter().map(|paragraph| {
        let length = text[paragraph.range.clone()].trim_end_matches('\n').len();
        let (levels, runs) =
            bidi.visual_runs(paragraph, paragraph.range.start..paragraph.range.start + length);
        let in_order =
            runs.into_iter().filter(|run| !run.is_empty()).map(|run| match levels[run.start].is_rtl() {
                true => Vec::from_iter(text[run].rsplit(' ')).join(" "),
                false => text[run].to_owned(),
            });
        in_order.collect::<String>()
    });
    Vec::from_iter(lines).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn right_to_left_words_change_places_and_keep_their_letters() {
        let (room, living) = ("غرفة", "المعيشة");
        assert_eq!(
            displayed(&format!("In {room} {living}\n\n居間 2")),
            format!("In {living} {room}\n\n居間 2")
        );
        assert_eq!(displayed(&format!("{room} 12")), format!("12 {room}"));
    }
}
