//! The shape of the source: imports run one way, and one module writes each table.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use itertools::Itertools;
use syn::visit::Visit;
use syn::{Item, UseTree};

use crate::harness::ROOT;

type ModulePath = Vec<String>;

/// What one file mentions, its tests aside.
#[derive(Default)]
struct Source {
    paths: Vec<ModulePath>,
    /// The paths that it imports, and so may pass on, by their last name.
    imports: BTreeMap<String, ModulePath>,
    text: String,
}

impl Source {
    fn import(&mut self, mut path: ModulePath, tree: &UseTree) {
        match tree {
            UseTree::Path(step) => {
                self.import([path, vec![step.ident.to_string()]].concat(), &step.tree)
            }
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.import(path.clone(), tree))
            }
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => {
                path.push(ident.to_string());
                self.imports.insert(ident.to_string(), path.clone());
                self.paths.push(path);
            }
            UseTree::Glob(_) => self.paths.push(path),
        }
    }
}

impl Visit<'_> for Source {
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|step| step.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }
}

fn read(dir: &Path, module: &[String], sources: &mut BTreeMap<ModulePath, Source>) {
    for path in dir.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut own = module.to_vec();
        own.extend((name != "mod").then(|| name.to_owned()));
        if path.is_dir() {
            read(&path, &own, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let mut source = Source::default();
            source.visit_file(&syn::parse_file(&text).unwrap());
            sources.insert(own, Source { text, ..source });
        }
    }
}

fn sources() -> BTreeMap<ModulePath, Source> {
    let mut sources = BTreeMap::new();
    read(&Path::new(ROOT).join("backend/src"), &[], &mut sources);
    sources
}

/// The file that defines what `path` names when `from` mentions it, following re-exports.
fn resolve(
    sources: &BTreeMap<ModulePath, Source>,
    from: &[String],
    path: &[String],
) -> Option<ModulePath> {
    let mut module = match path.first()?.as_str() {
        "crate" => Vec::new(),
        "self" | "super" => from.to_vec(),
        _ => return None,
    };
    for name in path.iter().filter(|name| *name != "crate" && *name != "self") {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        if name == "super" {
            module.pop();
        } else if sources.contains_key(&child) {
            module = child;
        } else {
            let import = sources.get(&module).and_then(|source| source.imports.get(name));
            return import.and_then(|path| resolve(sources, &module, path)).or(Some(module));
        }
    }
    Some(module)
}

/// Pairs of modules with one parent, where something in the first uses something in the second.
fn imports() -> BTreeSet<(String, String)> {
    let (sources, mut pairs) = (sources(), BTreeSet::new());
    for (from, source) in &sources {
        for to in source.paths.iter().filter_map(|path| resolve(&sources, from, path)) {
            if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                pairs.insert((from[..=fork].join("::"), to[..=fork].join("::")));
            }
        }
    }
    pairs
}

#[test]
fn each_layer_imports_only_those_listed_before_it() {
    let items = syn::parse_file(include_str!("../src/lib.rs")).unwrap().items;
    let name = |item: &Item| {
        if let Item::Mod(layer) = item { Some(layer.ident.to_string()) } else { None }
    };
    let layers = items.iter().filter_map(name).collect_vec();
    let height = |name: &String| layers.iter().position(|layer| layer == name);
    let between_layers =
        imports().into_iter().filter(|(from, _)| height(from).is_some()).collect_vec();
    assert!(between_layers.contains(&("buying".to_owned(), "engine".to_owned())));
    assert_eq!(
        between_layers.into_iter().filter(|(from, to)| height(from) < height(to)).collect_vec(),
        []
    );
}

/// The imports that are part of a circle.
fn in_circles(mut pairs: BTreeSet<(String, String)>) -> BTreeSet<(String, String)> {
    loop {
        let before = pairs.clone();
        pairs.retain(|(from, to)| {
            before.iter().any(|(next, _)| next == to) && before.iter().any(|(_, last)| last == from)
        });
        if pairs == before {
            return pairs;
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut pairs = imports();
    assert_eq!(in_circles(pairs.clone()), BTreeSet::new());
    pairs.insert(("engine::ledger".to_owned(), "engine::gate".to_owned()));
    assert_eq!(in_circles(pairs).len(), 2);
}

#[test]
fn one_module_writes_each_table() {
    let migrations = Path::new(ROOT).join("migrations").read_dir().unwrap();
    let schema =
        migrations.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).join("\n");
    let tables = schema.split("create table ").skip(1).filter_map(|rest| rest.split(' ').next());
    let sources = sources();
    for table in tables {
        let writes = |text: &str| {
            let words = text
                .split(|sign: char| !sign.is_alphanumeric() && sign != '_')
                .filter(|word| !word.is_empty());
            words.tuple_windows().any(|words: (&str, &str, &str)| {
                words == ("insert", "into", table)
                    || words == ("delete", "from", table)
                    || words == ("update", table, "set")
            })
        };
        // A capability is a layer that has no folders, or one folder of a layer that has.
        let capability = |module: &ModulePath| {
            let is_folder = sources
                .keys()
                .any(|other| other.len() > 2 && other.starts_with(&module[..module.len().min(2)]));
            module[..if is_folder { module.len().min(2) } else { 1 }].join("::")
        };
        let writers = sources.iter().filter(|(_, source)| writes(&source.text));
        let writers = writers.map(|(module, _)| capability(module)).unique().collect_vec();
        // A migration writes this key, and nothing may change it.
        let expected = usize::from(table != "order_number_key");
        assert_eq!(writers.len(), expected, "{table} is written by {writers:?}");
    }
}
