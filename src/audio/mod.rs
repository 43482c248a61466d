//! Plays the simulation's sounds. With no audio device, nothing is heard and nothing is said.

mod synth;

use std::num::NonZero;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use rodio::DeviceSinkBuilder;
use rodio::buffer::SamplesBuffer;

use crate::math::Pose;
use crate::sim::Sound;

/// How many sounds may wait to be made. Any more are dropped, so that sound never holds a frame up.
const QUEUE_LENGTH: usize = 12;

/// The audio output. It sends each sound, with the listener's pose, to the audio thread.
pub struct Speaker(SyncSender<(Sound, Pose)>);

impl Speaker {
    /// The device is opened, and sounds are made, on a thread of their own.
    pub fn open() -> Self {
        let (sender, receiver) = sync_channel(QUEUE_LENGTH);
        std::thread::spawn(move || play_all(&receiver));
        Self(sender)
    }

    pub fn play(&self, sounds: &[Sound], listener: Pose) {
        for &sound in sounds {
            self.0.try_send((sound, listener)).ok();
        }
    }
}

fn play_all(sounds: &Receiver<(Sound, Pose)>) -> Option<()> {
    // ALSA would print a dozen lines about each device that it lacks.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();
    // If the device is unplugged, that is not reported either.
    let builder = DeviceSinkBuilder::from_default_device().ok()?.with_error_callback(|_| {});
    let mut device = builder.open_sink_or_fallback().ok()?;
    device.log_on_drop(false);
    let mut random = fastrand::Rng::with_seed(1);
    for (sound, listener) in sounds {
        let samples = synth::render(&sound, &listener, &mut random);
        device.mixer().add(SamplesBuffer::new(NonZero::new(2)?, NonZero::new(synth::SAMPLE_RATE)?, samples));
    }
    Some(())
}
