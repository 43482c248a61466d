//! The time that a frame has at the display's full rate.

/// How far from a whole multiple of the full rate's period a throttled one may be, in those periods.
const TOLERANCE: f32 = 0.05;

/// The display's own period, given the last that was known and the one that the runtime now predicts.
///
/// A runtime that finds us too slow doubles its period, or trebles it. Judged against that, we would always seem fast
/// enough, and never get back to full rate. Any other change is the wearer's choice of another refresh rate.
pub fn full_rate_period(known: Option<f32>, predicted: f32) -> f32 {
    let is_throttled = |&known: &f32| {
        let multiple = predicted / known;
        multiple > 1.5 && (multiple - multiple.round()).abs() < TOLERANCE
    };
    known.filter(is_throttled).unwrap_or(predicted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_halved_rate_is_not_taken_for_the_displays_own_and_a_chosen_one_is() {
        let mut known = None;
        let hertz = [90.0, 45.0, 30.0, 90.0, 72.0, 36.0, 120.0].map(|rate: f32| {
            let period = full_rate_period(known, rate.recip());
            known = Some(period);
            period.recip().round()
        });
        assert_eq!(hertz, [90.0, 90.0, 90.0, 90.0, 72.0, 72.0, 120.0]);
    }
}
