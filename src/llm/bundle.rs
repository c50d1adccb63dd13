//! One file that carries the models to a machine with no network.
//!
//! It is a tar archive: `corbel-bundle.json`, which lists the other files with their checksums, then those files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::checksum::{self, Hashing, pour};
use super::install::candidates;
use super::inventory::is_sound;
use super::manifest::PinnedFile;
use super::{Pinned, Progress, Watcher};
use crate::finding::Stop;
use crate::store::{self, Home, failure};

const FORMAT: u32 = 1;
const INDEX: &str = "corbel-bundle.json";
const MOST_INDEX_BYTES: u64 = 1 << 16;

#[derive(Deserialize, Serialize)]
struct Index {
    format: u32,
    #[serde(default)]
    models: Vec<Carried>,
}

#[derive(Deserialize, Serialize)]
struct Carried {
    name: String,
    repository: String,
    licence: String,
    files: Vec<PinnedFile>,
}

/// Writes a bundle of `models` to `path`, whole or not at all.
pub fn export(models: &[&Pinned], home: &Home, path: &Path, progress: Watcher) -> Result<(), Stop> {
    let (mut index, mut sources) = (Index { format: FORMAT, models: Vec::new() }, Vec::new());
    for model in models {
        let found = carried_files(model, home, progress).ok_or_else(|| {
            let name = &model.name;
            Stop::Failed(format!("The model {name} is missing or damaged here. Run `corbel model pull {name}` first."))
        })?;
        sources.extend(
            found.iter().map(|(file, path)| (format!("{}/{}", model.name, file.name), file.bytes, path.clone())),
        );
        let Pinned { name, repository, licence, .. } = Pinned::clone(model);
        index.models.push(Carried {
            name,
            repository,
            licence,
            files: found.into_iter().map(|(file, _)| file).collect(),
        });
    }
    let index = serde_json::to_vec_pretty(&index).expect("the index has only string keys");
    let total = sources.iter().map(|(_, bytes, _)| bytes).sum();
    let fill = |out: &mut File| {
        let counted = Hashing::new(out, Progress { task: "Writing the bundle", done: 0, total }, progress);
        let mut archive = tar::Builder::new(io::BufWriter::with_capacity(1 << 20, counted));
        append(&mut archive, INDEX, index.len() as u64, &index[..])?;
        for (name, bytes, source) in &sources {
            append(&mut archive, name, *bytes, io::BufReader::with_capacity(1 << 20, File::open(source)?))?;
        }
        archive.into_inner()?.flush()
    };
    store::write_with(path, |out| fill(out).map_err(|error| failure("write", path, &error)))
}

/// The quick model travels as published, so that any release can prepare it with its adapter; the agent model as prepared.
fn carried_files(model: &Pinned, home: &Home, progress: Watcher) -> Option<Vec<(PinnedFile, PathBuf)>> {
    if model.is_quick() {
        let sound = |file: &PinnedFile| {
            candidates(home, &model.place(&file.name)).into_iter().find(|path| file.is_at(path, progress))
        };
        return model.files.iter().map(|file| Some((file.clone(), sound(file)?))).collect();
    }
    let path = model.whole().candidates(home).into_iter().find(|path| is_sound(path, true, progress))?;
    let bytes = path.metadata().ok()?.len();
    let sha256 = checksum::of_file(&path, bytes, progress).ok()?;
    Some(vec![(PinnedFile { name: model.whole().name, bytes, sha256 }, path)])
}

fn append(archive: &mut tar::Builder<impl Write>, name: &str, bytes: u64, content: impl Read) -> io::Result<()> {
    let mut header = tar::Header::new_ustar();
    header.set_size(bytes);
    header.set_mode(0o644);
    archive.append_data(&mut header, name, content)
}

/// Installs the models in the bundle at `path`, and names them. Nothing is replaced until all of it has been checked.
pub fn import(path: &Path, home: &Home, progress: Watcher) -> Result<Vec<&'static Pinned>, Stop> {
    let models = unpack(path, None, progress)?;
    {
        // Always in one order, so that two imports cannot wait for each other.
        let _locks = [home.lock(&Pinned::quick().name)?, home.lock(&Pinned::agent().name)?];
        models.iter().for_each(|model| store::sweep_partials(&home.models().join(&model.name)));
        unpack(path, Some(home), progress)?;
    }
    models.iter().try_for_each(|model| model.pull(home, true, progress))?;
    Ok(models)
}

/// Checks every file of the bundle and, given a home, puts each there.
fn unpack(path: &Path, home: Option<&Home>, progress: Watcher) -> Result<Vec<&'static Pinned>, Stop> {
    let refuse = |why: &str| {
        let remedy = "Copy it again, or make a new one with `corbel model export`";
        Stop::Failed(format!("{} {why}. {remedy}. The models that were here are untouched.", path.display()))
    };
    let mut archive = tar::Archive::new(File::open(path).map_err(|error| failure("read", path, &error))?);
    // Raw entries: the extensions that tar would read into memory are of any length, and a bundle has none.
    let mut entries = archive.entries().map_err(|error| failure("read", path, &error))?.raw(true).map_while(Result::ok);
    let index = entries.next().filter(|entry| *entry.path_bytes() == *INDEX.as_bytes());
    let index = index.and_then(|entry| serde_json::from_reader::<_, Index>(entry.take(MOST_INDEX_BYTES)).ok());
    let index = index.filter(|index| index.format != FORMAT || !index.models.is_empty());
    let index = index.ok_or_else(|| refuse("is not a Corbel model bundle, or its start is damaged"))?;
    let other_release = || refuse("is damaged, or was made by a release of Corbel with other models");
    let models = index.models.iter().map(expected).collect::<Option<Vec<_>>>();
    let models = models.filter(|_| index.format == FORMAT).ok_or_else(other_release)?;

    for (model, file) in models
        .iter()
        .zip(&index.models)
        .flat_map(|(model, carried)| carried.files.iter().map(move |file| (model, file)))
    {
        let name = format!("{}/{}", model.name, file.name);
        let damaged = || refuse(&format!("is cut short or damaged at {name}"));
        let entry = entries.next().filter(|entry| *entry.path_bytes() == *name.as_bytes()).ok_or_else(damaged)?;
        let place = home.map(|home| home.root().join(model.place(&file.name)));
        let task = format!("{} {name}", if home.is_some() { "Importing" } else { "Checking" });
        let copy = |out: &mut dyn Write| {
            let mut out = Hashing::new(out, Progress { task: &task, done: 0, total: file.bytes }, progress);
            pour(entry, &mut out).map_err(|error| match &place {
                Some(place) => failure("write", place, &error),
                None => failure("read", path, &error),
            })?;
            if out.digest() == file.sha256 { Ok(()) } else { Err(damaged()) }
        };
        match &place {
            Some(place) => store::write_with(place, |out| copy(out))?,
            None => copy(&mut io::sink())?,
        }
    }
    Ok(models)
}

/// The pinned model that `carried` is, if its files are the ones that this release uses.
fn expected(carried: &Carried) -> Option<&'static Pinned> {
    Pinned::named(&carried.name).filter(|model| match &carried.files[..] {
        files if model.is_quick() => files == model.files,
        [file] => file.name == model.whole().name,
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A well-formed bundle with a few bytes in place of the agent model.
    fn small(name: &str) -> Vec<u8> {
        let content = [7; 700];
        let files = vec![PinnedFile { name: name.into(), bytes: 700, sha256: checksum::of_bytes(&content) }];
        let Pinned { name: model, repository, licence, .. } = Pinned::agent().clone();
        let index = Index { format: FORMAT, models: vec![Carried { name: model, repository, licence, files }] };
        let (index, mut archive) = (serde_json::to_vec(&index).unwrap(), tar::Builder::new(Vec::new()));
        append(&mut archive, INDEX, index.len() as u64, &index[..]).unwrap();
        append(&mut archive, "smollm3-3b/smollm3-3b.gguf", 700, &content[..]).unwrap();
        archive.into_inner().unwrap()
    }

    #[test]
    fn a_mangled_bundle_is_refused_or_gives_the_same_content() {
        let (folder, sound) = (tempfile::tempdir().unwrap(), small("smollm3-3b.gguf"));
        let (path, home) = (folder.path().join("bundle"), Home::at(folder.path()));
        let installed = home.models().join("smollm3-3b/smollm3-3b.gguf");
        let attempt = |bytes: &[u8], home| std::fs::write(&path, bytes).map(|()| unpack(&path, home, &|_| {})).unwrap();
        assert!(attempt(&small("../../outside"), Some(&home)).is_err());
        attempt(&sound, Some(&home)).unwrap();
        assert_eq!(std::fs::read(installed).unwrap(), [7; 700]);

        let mut random = fastrand::Rng::with_seed(3);
        let content = sound.windows(700).position(|run| run == [7; 700]).map(|at| at..at + 700).unwrap();
        for _ in 0..500 {
            let mut bytes = sound.clone();
            (0..random.u8(1..4)).for_each(|_| bytes[random.usize(..sound.len())] = random.u8(..));
            bytes.truncate(random.usize(..sound.len() * 4));
            assert!(attempt(&bytes, None).is_err() || bytes[content.clone()] == sound[content.clone()]);
        }
    }
}
