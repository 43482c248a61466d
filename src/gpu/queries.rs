//! Asking the GPU when it reached a command, or how many samples a draw covered.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::owned::Owned;
use super::{Commands, Gpu, Pass};

#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    Time,
    Samples,
}

/// In a multiview pass a query takes a place for each view, so each has room for two.
const PLACES: u32 = 2;

pub struct Queries {
    pool: Owned<vk::QueryPool>,
    count: u32,
    counting: Counting,
}

impl Queries {
    /// `None` where the device cannot count that.
    pub fn new(gpu: &Rc<Gpu>, counting: Counting, count: u32) -> Result<Option<Self>> {
        let (kind, is_offered) = match counting {
            Counting::Time => (vk::QueryType::TIMESTAMP, gpu.adapter.ns_a_tick > 0.0),
            Counting::Samples => (vk::QueryType::OCCLUSION, gpu.adapter.counts_samples),
        };
        if !is_offered {
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default().query_type(kind).query_count(count * PLACES);
        // SAFETY: plain creation, of a kind that the device offers.
        let pool = Owned::new(gpu, unsafe { gpu.raw.create_query_pool(&info, None) }?);
        Ok(Some(Self { pool, count, counting }))
    }

    /// In milliseconds, or in samples over all `views`. It must have been submitted, and is `None` if not yet done.
    pub fn read(&self, query: u32, views: u32) -> Option<f64> {
        assert!(query < self.count);
        let (gpu, mut values) = (&self.pool.gpu, [0u64; PLACES as usize]);
        let values = &mut values[..if self.counting == Counting::Time { 1 } else { views as usize }];
        // SAFETY: the queries are within the pool, and were reset before they were used.
        unsafe {
            gpu.raw.get_query_pool_results(
                self.pool.raw,
                query * PLACES,
                values,
                vk::QueryResultFlags::TYPE_64,
            )
        }
        .ok()?;
        let unit =
            if self.counting == Counting::Time { f64::from(gpu.adapter.ns_a_tick) * 1e-6 } else { 1.0 };
        Some(values.iter().sum::<u64>() as f64 * unit)
    }

    fn stamp(&self, commands: vk::CommandBuffer, query: u32) {
        assert!(query < self.count && self.counting == Counting::Time);
        let done = vk::PipelineStageFlags2::ALL_COMMANDS;
        // SAFETY: the command buffer is recording, and the query is within the pool.
        unsafe { self.pool.gpu.raw.cmd_write_timestamp2(commands, done, self.pool.raw, query * PLACES) };
    }
}

impl Commands<'_> {
    /// Each query can then be used once.
    pub fn reset(&mut self, queries: &Queries) {
        // SAFETY: the command buffer is recording, and no pass is open, as a pass borrows `self`.
        unsafe { self.gpu.raw.cmd_reset_query_pool(self.raw, queries.pool.raw, 0, queries.count * PLACES) };
    }

    pub fn stamp(&mut self, queries: &Queries, query: u32) {
        queries.stamp(self.raw, query);
    }
}

impl Pass<'_> {
    pub fn stamp(&mut self, queries: &Queries, query: u32) {
        queries.stamp(self.raw, query);
    }

    /// Counts the samples that pass the depth test in `draw`, as the first query.
    pub fn count_samples(&mut self, queries: &Queries, draw: impl FnOnce(&mut Self)) {
        assert!(queries.counting == Counting::Samples);
        let (device, pool) = (&queries.pool.gpu.raw, queries.pool.raw);
        // SAFETY: the command buffer is recording, and the device counts precisely.
        unsafe { device.cmd_begin_query(self.raw, pool, 0, vk::QueryControlFlags::PRECISE) };
        draw(self);
        // SAFETY: it was begun just above, in this pass.
        unsafe { device.cmd_end_query(self.raw, pool, 0) };
    }
}
