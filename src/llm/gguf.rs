//! GGUF files: mapping any, and writing our own.
//!
//! Ours keep the matrices in panels, under names that end in `.panels` so that no other program misreads them, and
//! end with a SHA-256 of all that comes before.

use std::fs::File;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use candle_core::quantized::GgmlDType;
use candle_core::quantized::gguf_file::{Content, Value};
use candle_core::{Result, bail};
use memmap2::Mmap;

use super::checksum::{self, Hashing};
use super::engine::Stored;
use super::{Progress, Watcher};

/// The version of our own layout.
const FORMAT: u32 = 1;
const FORMAT_KEY: &str = "corbel.format";
/// A cache line, so that no vector load straddles two.
const ALIGNMENT: usize = 64;
const CHECKSUM_BYTES: usize = 64;

/// The modification time given to a file whose checksum has held. Any write changes it, so a run need not hash.
fn verified_time() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000)
}

/// A mapped GGUF file.
pub struct Gguf {
    pub path: PathBuf,
    content: Content,
    map: Arc<Mmap>,
    modified: Option<SystemTime>,
}

impl Gguf {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        // SAFETY: Corbel replaces model files by renaming and never writes into one. Another program that did would
        // give wrong numbers or a fault, as with any mapped file.
        let map = Arc::new(unsafe { Mmap::map(&file)? });
        // candle divides by the alignment unchecked.
        let unaligned = b"general.alignment\x04\0\0\0\0\0\0\0";
        if !map.starts_with(b"GGUF") || map[..map.len().min(4096)].windows(unaligned.len()).any(|at| at == unaligned) {
            bail!("it is not a GGUF file");
        }
        let content = match Content::read(&mut Cursor::new(&map[..])) {
            Ok(content) => content,
            Err(error) => bail!("its header cannot be read ({})", first_line(&error)),
        };
        Ok(Self { path: path.into(), content, map, modified: file.metadata()?.modified().ok() })
    }

    pub fn is_ours(&self) -> bool {
        self.value(FORMAT_KEY).is_some()
    }

    /// Checks one of our own files against its checksum, unless it is untouched since the last check.
    pub fn verify(&self, even_if_untouched: bool, watcher: Watcher) -> Result<()> {
        if self.number(FORMAT_KEY) != Some(f64::from(FORMAT)) {
            bail!("it was not made by this release of Corbel");
        }
        if !even_if_untouched && self.modified == Some(verified_time()) {
            return Ok(());
        }
        let body = self.map.len().saturating_sub(CHECKSUM_BYTES);
        let holds = checksum::of_file(&self.path, body as u64, watcher)?.as_bytes() == &self.map[body..];
        // In a read-only folder the mark cannot be set, and each run checks again.
        let time = if holds { verified_time() } else { SystemTime::now() };
        let _ = File::options().write(true).open(&self.path).and_then(|file| file.set_modified(time));
        if holds { Ok(()) } else { bail!("its checksum does not match") }
    }

    /// Bytes that tell this file from any other, or from itself once changed, without reading it all.
    pub fn identity(&self) -> Vec<u8> {
        let end = &self.map[self.map.len().saturating_sub(4096)..];
        [format!("{:?}", (&self.path, self.map.len(), self.modified)).as_bytes(), end].concat()
    }

    pub fn value(&self, key: &str) -> Option<&Value> {
        self.content.metadata.get(key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        Some(self.value(key)?.to_string().ok()?)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        number(self.value(key)?)
    }

    pub fn has(&self, name: &str) -> bool {
        [name, &panel_name(name)].iter().any(|name| self.content.tensor_infos.contains_key(*name))
    }

    pub fn tensor(&self, name: &str) -> Result<Stored> {
        let panels = self.content.tensor_infos.get(&panel_name(name));
        let Some(info) = panels.or(self.content.tensor_infos.get(name)) else { bail!("it has no tensor {name}") };
        let (rows, columns, kind) = match *info.shape.dims() {
            [columns] => (1, columns, info.ggml_dtype),
            [rows, columns] => (rows, columns, info.ggml_dtype),
            _ => bail!("its tensor {name} is not a matrix"),
        };
        let length = (columns / kind.block_size()).saturating_mul(kind.type_size()).saturating_mul(rows);
        let start = self.content.tensor_data_offset.saturating_add(info.offset) as usize;
        let range = start..start.saturating_add(length);
        if range.end > self.map.len() {
            bail!("it is cut short");
        }
        let stored = Stored { map: self.map.clone(), range, kind, rows, columns, in_panels: panels.is_some() };
        let whole = length > 0 && columns.is_multiple_of(kind.block_size()) && start.is_multiple_of(8);
        // The last two kinds are for inputs, and candle cannot read weights from them.
        if !whole || (stored.in_panels && !stored.suits_panels()) || matches!(kind, GgmlDType::Q8_1 | GgmlDType::Q8K) {
            bail!("its tensor {name} is malformed");
        }
        Ok(stored)
    }

    /// The tensor `name`, which must be of this size.
    pub fn sized(&self, name: &str, rows: usize, columns: usize) -> Result<Stored> {
        let stored = self.tensor(name)?;
        if (stored.rows, stored.columns) != (rows, columns) {
            bail!("its tensor {name} is {} x {}, not {rows} x {columns}", stored.rows, stored.columns);
        }
        Ok(stored)
    }
}

pub fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::F32(number) => Some(number.into()),
        Value::I32(number) => Some(number.into()),
        Value::U32(number) => Some(number.into()),
        Value::U64(number) => Some(number as f64),
        Value::Bool(flag) => Some(u8::from(flag).into()),
        _ => None,
    }
}

/// An error's own words, without the backtrace that candle may add.
pub fn first_line(error: &candle_core::Error) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}

fn panel_name(name: &str) -> String {
    format!("{name}.panels")
}

/// A value in the header of a file that we write.
pub enum Setting {
    Whole(u32),
    Real(f32),
    Text(String),
}

/// A tensor to be written. It is made only when its turn comes, so that memory holds one at a time.
pub struct Planned<'a> {
    pub name: String,
    pub kind: GgmlDType,
    pub rows: usize,
    pub columns: usize,
    pub in_panels: bool,
    pub write: Box<Fill<'a>>,
}

type Fill<'a> = dyn Fn(&mut dyn Write) -> Result<()> + 'a;

impl<'a> Planned<'a> {
    /// Numbers of four bytes each. Whole numbers are labelled as floats too, since candle reads no other such kind.
    pub fn words<T: bytemuck::Pod>(name: &str, values: impl AsRef<[T]> + 'a) -> Self {
        let columns = size_of_val(values.as_ref()).div_ceil(4);
        let write = Box::new(move |out: &mut dyn Write| {
            out.write_all(bytemuck::cast_slice(values.as_ref()))?;
            Ok(out.write_all(&[0; 4][..columns * 4 - size_of_val(values.as_ref())])?)
        });
        Self { name: name.into(), kind: GgmlDType::F32, rows: 1, columns, in_panels: false, write }
    }

    fn bytes(&self) -> usize {
        self.rows * self.columns / self.kind.block_size() * self.kind.type_size()
    }
}

/// Writes one of our own files. candle's writer would need every tensor in memory at once.
pub fn write(
    file: &mut File,
    settings: Vec<(String, Setting)>,
    tensors: &[Planned],
    task: &str,
    watcher: Watcher,
) -> Result<()> {
    let header = header(settings, tensors);
    let total = header.len() + tensors.iter().map(|tensor| tensor.bytes().next_multiple_of(ALIGNMENT)).sum::<usize>();
    let hashing = Hashing::new(&*file, Progress { task, done: 0, total: total as u64 }, watcher);
    let mut out = io::BufWriter::with_capacity(1 << 22, hashing);
    out.write_all(&header)?;
    for tensor in tensors {
        (tensor.write)(&mut out)?;
        out.write_all(&[0; ALIGNMENT][..tensor.bytes().next_multiple_of(ALIGNMENT) - tensor.bytes()])?;
    }
    let digest = out.into_inner().map_err(io::IntoInnerError::into_error)?.digest();
    file.write_all(digest.as_bytes())?;
    // Where times cannot be set, each run checks the checksum instead.
    let _ = file.set_modified(verified_time());
    Ok(())
}

fn header(mut settings: Vec<(String, Setting)>, tensors: &[Planned]) -> Vec<u8> {
    settings.push(("general.alignment".into(), Setting::Whole(ALIGNMENT as u32)));
    settings.push((FORMAT_KEY.into(), Setting::Whole(FORMAT)));
    let long = |number: usize| (number as u64).to_le_bytes().to_vec();
    let whole = |number: u32| number.to_le_bytes().to_vec();
    let text = |text: &str| [long(text.len()), text.into()].concat();
    let mut parts = vec![b"GGUF".to_vec(), whole(3), long(tensors.len()), long(settings.len())];
    for (key, setting) in &settings {
        parts.push(text(key));
        parts.extend(match setting {
            Setting::Whole(number) => [whole(4), whole(*number)],
            Setting::Real(number) => [whole(6), whole(number.to_bits())],
            Setting::Text(value) => [whole(8), text(value)],
        });
    }
    let mut offset = 0;
    for tensor in tensors {
        let name = if tensor.in_panels { &panel_name(&tensor.name) } else { &tensor.name };
        let kind = match tensor.kind {
            GgmlDType::Q4_0 => 2,
            GgmlDType::Q8_0 => 8,
            _ => 0,
        };
        parts.extend([text(name), whole(2), long(tensor.columns), long(tensor.rows), whole(kind), long(offset)]);
        offset += tensor.bytes().next_multiple_of(ALIGNMENT);
    }
    let mut header = parts.concat();
    header.resize(header.len().next_multiple_of(ALIGNMENT), 0);
    header
}
