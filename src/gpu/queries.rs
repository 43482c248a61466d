//! Asking the GPU when it reached a command, or how many samples a draw covered.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::owned::Owned;
use super::{Commands, Gpu, RenderPass};
use crate::shader_constants::MAX_VIEWS;

/// What a pool's queries measure.
#[derive(Clone, Copy, PartialEq)]
pub enum QueryKind {
    Timestamp,
    /// The samples that pass the depth test.
    Occlusion,
}

/// In a multiview pass a query takes a slot for each view.
const SLOTS_PER_QUERY: u32 = MAX_VIEWS as u32;

/// Some queries of one kind, numbered from 0.
pub struct QueryPool {
    pool: Owned<vk::QueryPool>,
    count: u32,
    kind: QueryKind,
}

impl QueryPool {
    /// `None` where the device cannot count that.
    pub fn new(gpu: &Rc<Gpu>, kind: QueryKind, count: u32) -> Result<Option<Self>> {
        let (query_type, is_offered) = match kind {
            QueryKind::Timestamp => (vk::QueryType::TIMESTAMP, gpu.adapter.timestamp_period_ns > 0.0),
            QueryKind::Occlusion => (vk::QueryType::OCCLUSION, gpu.adapter.counts_samples),
        };
        if !is_offered {
            return Ok(None);
        }
        let info =
            vk::QueryPoolCreateInfo::default().query_type(query_type).query_count(count * SLOTS_PER_QUERY);
        // SAFETY: plain creation, of a kind that the device offers.
        let pool = Owned::new(gpu, unsafe { gpu.raw.create_query_pool(&info, None) }?);
        Ok(Some(Self { pool, count, kind }))
    }

    /// In milliseconds, or in samples over all `views`. It must have been submitted, and is `None` if not yet done.
    pub fn read(&self, query: u32, views: u32) -> Option<f64> {
        assert!(query < self.count);
        let (gpu, mut values) = (&self.pool.gpu, [0u64; SLOTS_PER_QUERY as usize]);
        let values = &mut values[..if self.kind == QueryKind::Timestamp { 1 } else { views as usize }];
        // SAFETY: the queries are within the pool, and were reset before they were used.
        unsafe {
            gpu.raw.get_query_pool_results(
                self.pool.raw,
                query * SLOTS_PER_QUERY,
                values,
                vk::QueryResultFlags::TYPE_64,
            )
        }
        .ok()?;
        let unit = if self.kind == QueryKind::Timestamp {
            f64::from(gpu.adapter.timestamp_period_ns) * 1e-6
        } else {
            1.0
        };
        Some(values.iter().sum::<u64>() as f64 * unit)
    }

    fn write_timestamp(&self, commands: vk::CommandBuffer, query: u32) {
        assert!(query < self.count && self.kind == QueryKind::Timestamp);
        let done = vk::PipelineStageFlags2::ALL_COMMANDS;
        // SAFETY: the command buffer is recording, and the query is within the pool.
        unsafe {
            self.pool.gpu.raw.cmd_write_timestamp2(commands, done, self.pool.raw, query * SLOTS_PER_QUERY)
        };
    }
}

impl Commands<'_> {
    /// Each query can then be used once.
    pub fn reset_queries(&mut self, queries: &QueryPool) {
        // SAFETY: the command buffer is recording, and no pass is open, as a pass borrows `self`.
        unsafe {
            self.gpu.raw.cmd_reset_query_pool(self.raw, queries.pool.raw, 0, queries.count * SLOTS_PER_QUERY)
        };
    }

    pub fn write_timestamp(&mut self, queries: &QueryPool, query: u32) {
        queries.write_timestamp(self.raw, query);
    }
}

impl RenderPass<'_> {
    pub fn write_timestamp(&mut self, queries: &QueryPool, query: u32) {
        queries.write_timestamp(self.raw, query);
    }

    /// Counts the samples that pass the depth test in `draw`, as the first query.
    pub fn count_samples(&mut self, queries: &QueryPool, draw: impl FnOnce(&mut Self)) {
        assert!(queries.kind == QueryKind::Occlusion);
        let (device, pool) = (&queries.pool.gpu.raw, queries.pool.raw);
        // SAFETY: the command buffer is recording, and the device counts precisely.
        unsafe { device.cmd_begin_query(self.raw, pool, 0, vk::QueryControlFlags::PRECISE) };
        draw(self);
        // SAFETY: it was begun just above, in this pass.
        unsafe { device.cmd_end_query(self.raw, pool, 0) };
    }
}
