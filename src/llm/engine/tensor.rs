//! A tensor's bytes, where they lie in a mapped file.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use candle_core::Result;
use candle_core::quantized::GgmlDType;
use memmap2::{Mmap, MmapMut};

use super::pool;
use super::product::{PANEL, interleave, places};

/// Rows of GGUF blocks, either plain or regrouped into panels for our kernels.
#[derive(Clone)]
pub struct Stored {
    pub map: Arc<Mmap>,
    pub range: Range<usize>,
    pub kind: GgmlDType,
    pub rows: usize,
    pub columns: usize,
    pub in_panels: bool,
}

impl Stored {
    /// Quantizes `values`, rows of `columns`, into memory of its own.
    pub fn quantized(values: &[f32], columns: usize, kind: GgmlDType) -> Result<Self> {
        let bytes = |count: usize| count / kind.block_size() * kind.type_size();
        let mut map = MmapMut::map_anon(bytes(values.len()))?;
        let runs = values.chunks(PANEL * columns).zip(map.chunks_mut(bytes(PANEL * columns)));
        pool::each(runs, |(values, out)| {
            let mut blocks = kind.cpu_zeros(values.len());
            blocks.from_float(values);
            // SAFETY: candle's blocks are plain bytes, of the size that it reports. This is what `QTensor::data` does.
            out.copy_from_slice(unsafe { std::slice::from_raw_parts(blocks.as_ptr(), blocks.storage_size_in_bytes()) });
        });
        let (range, rows) = (0..map.len(), values.len() / columns);
        Ok(Self { map: Arc::new(map.make_read_only()?), range, kind, rows, columns, in_panels: false })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map[self.range.clone()]
    }

    fn row_bytes(&self) -> usize {
        self.range.len() / self.rows
    }

    pub fn suits_panels(&self) -> bool {
        matches!(self.kind, GgmlDType::Q8_0 | GgmlDType::Q4_0) && self.rows.is_multiple_of(PANEL)
    }

    /// The same weights in panels, copied unless they are so already.
    pub fn into_panels(self) -> Result<Self> {
        if self.in_panels {
            return Ok(self);
        }
        let (mut map, size) = (MmapMut::map_anon(self.range.len())?, self.row_bytes() * PANEL);
        #[cfg(target_os = "linux")]
        // Only a hint: fewer page faults now, and fewer misses of the address cache later.
        let _ = map.advise(memmap2::Advice::HugePage);
        let panels = self.bytes().chunks_exact(size).zip(map.chunks_exact_mut(size));
        pool::each(panels, |(rows, panel)| interleave(rows, self.kind.type_size(), panel));
        self.release();
        Ok(Self { range: 0..map.len(), map: Arc::new(map.make_read_only()?), in_panels: true, ..self })
    }

    pub fn panel(&self, index: usize) -> &[u8] {
        let size = self.row_bytes() * PANEL;
        &self.bytes()[index * size..][..size]
    }

    /// One row, as GGUF has it.
    pub fn plain_row(&self, index: usize) -> Cow<'_, [u8]> {
        if !self.in_panels {
            return self.bytes()[index * self.row_bytes()..][..self.row_bytes()].into();
        }
        let (size, mut row) = (self.kind.type_size(), Vec::with_capacity(self.row_bytes()));
        for joint in self.panel(index / PANEL).chunks_exact(size * PANEL) {
            places(index % PANEL, size).for_each(|place| row.extend_from_slice(&joint[place]));
        }
        row.into()
    }

    /// Every row, as GGUF has them.
    pub fn plain(&self) -> Cow<'_, [u8]> {
        if !self.in_panels {
            return self.bytes().into();
        }
        (0..self.rows).map(|index| self.plain_row(index)).collect::<Vec<_>>().concat().into()
    }

    /// Lets go of a file's pages once they have been copied, so that a model is not in memory twice.
    pub fn release(&self) {
        // A tensor that is its whole map has no file behind it to be read again.
        #[cfg(unix)]
        if self.range.len() < self.map.len() {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: the map is a read-only view of a file, so pages that are needed again are read again.
            let _ = unsafe { self.map.unchecked_advise_range(advice, self.range.start, self.range.len()) };
        }
    }
}
