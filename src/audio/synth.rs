//! Synthesises each sound from a few decaying tones and a burst of filtered noise, and pans it in stereo.

use std::f32::consts::TAU;

use fastrand::Rng;

use crate::math::Pose;
use crate::sim::{Sound, SoundKind};

/// The sample rate, in hertz.
pub const SAMPLE_RATE: u32 = 44_100;
/// Nearer than this, in metres, a sound gets no louder.
const REFERENCE_DISTANCE: f32 = 1.5;
/// The most by which a sound reaches one ear after the other.
const EAR_DELAY_S: f32 = 0.0006;

/// One component of a sound. It starts at `delay_s`, and decays exponentially at the rate `decay` for each second.
#[derive(Clone, Copy)]
struct Partial {
    /// A tone's pitch, or the cut-off of noise.
    hertz: f32,
    is_noise: bool,
    level: f32,
    decay: f32,
    delay_s: f32,
}

const fn tone(hertz: f32, level: f32, decay: f32) -> Partial {
    Partial { hertz, is_noise: false, level, decay, delay_s: 0.0 }
}

const fn noise_burst(hertz: f32, level: f32, decay: f32) -> Partial {
    Partial { is_noise: true, ..tone(hertz, level, decay) }
}

const fn after(delay_s: f32, partial: Partial) -> Partial {
    Partial { delay_s, ..partial }
}

fn partials_of(kind: SoundKind) -> Vec<Partial> {
    let jingle = |notes: &[f32]| {
        let notes = (0..).zip(notes).map(|(i, &hertz)| after(0.12 + 0.11 * i as f32, tone(hertz, 0.2, 7.0)));
        notes.chain([tone(170.0, 0.3, 35.0), noise_burst(1200.0, 0.3, 50.0)]).collect()
    };
    match kind {
        // The heel, then the sole.
        SoundKind::Step => {
            vec![
                tone(85.0, 0.16, 45.0),
                noise_burst(600.0, 0.2, 55.0),
                after(0.07, noise_burst(1100.0, 0.07, 45.0)),
            ]
        }
        // The latch, then the air that the leaf moves.
        SoundKind::DoorOpens => {
            vec![
                tone(1900.0, 0.1, 130.0),
                noise_burst(4000.0, 0.14, 160.0),
                after(0.06, noise_burst(260.0, 0.2, 8.0)),
            ]
        }
        SoundKind::DoorShuts => {
            vec![
                tone(95.0, 0.35, 26.0),
                noise_burst(500.0, 0.35, 40.0),
                after(0.03, tone(1600.0, 0.08, 120.0)),
            ]
        }
        SoundKind::Knock => {
            vec![tone(190.0, 0.3, 42.0), tone(430.0, 0.14, 65.0), noise_burst(1500.0, 0.25, 90.0)]
        }
        SoundKind::Bump => vec![
            tone(62.0, 0.5, 13.0),
            tone(131.0, 0.25, 20.0),
            tone(340.0, 0.06, 16.0),
            noise_burst(450.0, 0.5, 28.0),
        ],
        SoundKind::Strike => vec![
            tone(1150.0, 0.3, 85.0),
            tone(2630.0, 0.18, 130.0),
            tone(420.0, 0.15, 70.0),
            noise_burst(6000.0, 0.25, 220.0),
        ],
        SoundKind::Rail => {
            vec![tone(720.0, 0.22, 75.0), tone(1810.0, 0.1, 120.0), noise_burst(3000.0, 0.2, 180.0)]
        }
        SoundKind::GoalFor => jingle(&[523.3, 659.3, 784.0, 1046.5]),
        SoundKind::GoalAgainst => jingle(&[392.0, 311.1]),
    }
}

/// Interleaved stereo samples, as heard from `listener`.
pub fn render(sound: &Sound, listener: &Pose, random: &mut Rng) -> Vec<f32> {
    let mono = mono(sound, random);
    let (direction, distance) = listener.inverse_transform_point(sound.position).normalize_and_length();
    // Gentler than the inverse of the distance, so that the rink can be heard from the overview.
    let loudness =
        (0.15 + 0.85 * sound.strength) * (REFERENCE_DISTANCE / distance.max(REFERENCE_DISTANCE)).powf(0.7);
    let ears = [-1.0, 1.0].map(|side: f32| {
        let facing = side * direction.x;
        (
            loudness * (0.5 + 0.42 * facing).sqrt(),
            ((-facing).max(0.0) * EAR_DELAY_S * SAMPLE_RATE as f32) as usize,
        )
    });
    let heard = |i: usize| ears.map(|(gain, delay)| i.checked_sub(delay).map_or(0.0, |i| gain * mono[i]));
    (0..mono.len()).flat_map(heard).collect()
}

fn mono(sound: &Sound, random: &mut Rng) -> Vec<f32> {
    // No two steps are quite alike, but a tune stays in key.
    let is_tune = matches!(sound.kind, SoundKind::GoalFor | SoundKind::GoalAgainst);
    let pitch = if is_tune { 1.0 } else { 0.92 + 0.16 * random.f32() };
    let mut samples = Vec::new();
    for Partial { hertz, is_noise, level, decay, delay_s } in partials_of(sound.kind) {
        // A partial is inaudible after seven time constants.
        let [start, length] = [delay_s, 7.0 / decay].map(|seconds| (seconds * SAMPLE_RATE as f32) as usize);
        samples.resize(samples.len().max(start + length), 0.0);
        let (phase_step, mut filtered) = (TAU * hertz * pitch / SAMPLE_RATE as f32, 0.0);
        for (i, sample) in samples[start..start + length].iter_mut().enumerate() {
            filtered += (2.0 * random.f32() - 1.0 - filtered) * phase_step.min(1.0);
            let wave = if is_noise { 2.0 * filtered } else { (phase_step * i as f32).sin() };
            let time = i as f32 / SAMPLE_RATE as f32;
            // A slow sound starts slowly too, and none starts with a click.
            *sample += level * wave * (-decay * time).exp() * (time * decay * 12.0).min(1.0);
        }
    }
    samples
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3, vec3};

    use super::*;

    fn heard(kind: SoundKind, position: Vec3, listener: Pose) -> Vec<f32> {
        render(&Sound::new(kind, position, 1.0), &listener, &mut Rng::with_seed(1))
    }

    fn energy(samples: &[f32], ear: usize) -> f32 {
        samples.iter().skip(ear).step_by(2).map(|sample| sample * sample).sum()
    }

    #[test]
    fn every_sound_is_audible_never_clips_and_starts_and_ends_in_silence() {
        use SoundKind::*;
        for kind in [Step, DoorOpens, DoorShuts, Knock, Bump, Strike, Rail, GoalFor, GoalAgainst] {
            let samples = heard(kind, Vec3::X, Pose::IDENTITY);
            let peak = samples.iter().fold(0.0f32, |peak, sample| peak.max(sample.abs()));
            assert!((0.05..1.0).contains(&peak), "{kind:?} peaks at {peak}");
            assert!(samples[1] == 0.0 && samples[samples.len() - 1].abs() < 0.002, "{kind:?} clicks");
        }
    }

    #[test]
    fn a_sound_is_louder_and_sooner_in_the_nearer_ear_and_quieter_far_away() {
        let on_the_right = heard(SoundKind::Strike, vec3(2.0, 0.0, 0.0), Pose::IDENTITY);
        let onset = |ear: usize| on_the_right.iter().skip(ear).step_by(2).position(|&sample| sample != 0.0);
        assert!(energy(&on_the_right, 1) > 5.0 * energy(&on_the_right, 0) && onset(1) < onset(0));
        let turned_round =
            heard(SoundKind::Strike, vec3(2.0, 0.0, 0.0), Pose::from_rotation(Quat::from_rotation_y(3.0)));
        assert!(energy(&turned_round, 0) > 5.0 * energy(&turned_round, 1));
        assert!(
            energy(&heard(SoundKind::Strike, vec3(12.0, 0.0, 0.0), Pose::IDENTITY), 1)
                < 0.1 * energy(&on_the_right, 1)
        );
    }
}
