//! Any bytes must be refused or open, with no panic, hang or runaway memory.
#![no_main]
#![allow(dead_code, unused_imports, reason = "the rest of roomwalk uses them")]

#[path = "../../src/bvh.rs"]
mod bvh;
#[path = "../../src/formats/mod.rs"]
mod formats;
#[path = "../../src/guard.rs"]
mod guard;
#[path = "../../src/import/mod.rs"]
mod import;
#[path = "../../src/infer/mod.rs"]
mod infer;
#[path = "../../src/job.rs"]
mod job;
#[path = "../../src/math.rs"]
mod math;
#[path = "../../src/model/mod.rs"]
mod model;
#[path = "../../src/region.rs"]
mod region;
#[path = "../../src/shader_constants.rs"]
mod shader_constants;
#[path = "../../src/spatial_index/mod.rs"]
mod spatial_index;
#[path = "../../src/words.rs"]
mod words;

use std::collections::HashSet;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The guard puts its hook before the fuzzer's, so only a panic that it would not catch is a crash.
    guard::catch_panic(|| ());
    if let Ok(import::Imported { model, .. }) = import::from_bytes(bytes, None, &Default::default()) {
        assert!(model.start.feet.is_finite() && model.bounds.extents().is_finite());
        assert!(
            model.objects.iter().all(|object| object.authored_pose.is_finite() && !object.parts.is_empty())
        );
        assert!(model.parts.iter().all(|part| model.elements[part.element].bounds.is_some()));
        let ids: HashSet<_> = model.elements.iter().map(|element| &element.id).collect();
        assert_eq!(ids.len(), model.elements.len());
        assert_eq!(model.prepared().meshes.len(), model.meshes.len());
    }
});
