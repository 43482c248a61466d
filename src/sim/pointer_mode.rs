//! What a press of the pointer does.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PointerMode {
    #[default]
    Drag,
    /// A press moves furniture upright over the floor.
    Slide,
    /// A press slides furniture too. In the dollhouse, a click selects and goes nowhere.
    Select,
    /// A press is left to the tool, in `Visitor::clicked`.
    Click,
    /// The whole pointer is left to the tool, in `Visitor::aim`. In the dollhouse, a click goes to that floor.
    Aim,
    /// The whole pointer is left to the tool, in the dollhouse too.
    Build,
}

impl PointerMode {
    pub fn slides(self) -> bool {
        matches!(self, Self::Slide | Self::Select)
    }

    /// Whether a press takes hold of furniture, and selects.
    pub fn handles_things(self) -> bool {
        self == Self::Drag || self.slides()
    }
}
