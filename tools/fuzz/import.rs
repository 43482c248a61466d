//! Any bytes must be refused or open, with no panic, hang or runaway memory.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the rest of roomwalk uses them")]

#[path = "../../src/guard.rs"]
mod guard;
#[path = "../../src/import/mod.rs"]
mod import;
#[path = "../../src/math.rs"]
mod math;
#[path = "../../src/scene/mod.rs"]
mod scene;
#[path = "../../src/space.rs"]
mod space;
#[path = "../../src/tree.rs"]
mod tree;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The guard puts its hook before the fuzzer's, so only a panic that it would not catch is a crash.
    guard::quietly(|| ());
    if let Ok(imported) = import::from_bytes(bytes, None, &import::Options::default()) {
        let scene = imported.scene;
        assert!(scene.start.feet.is_finite() && scene.bounds.extents().is_finite());
        assert!(scene.objects.iter().all(|object| object.home.is_finite() && !object.parts.is_empty()));
        assert_eq!(scene.prepared().shapes.len(), scene.meshes.len());
    }
});
