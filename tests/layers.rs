//! Holds the shape that `docs/programmers/architecture.md` describes, by reading the source. Test code may import what it likes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

/// Crates, and the only modules that may name them.
const CONFINED: [(&str, &[&str]); 8] = [
    ("ash", &["app", "platform", "render", "gpu"]),
    ("winit", &["platform", "tools", "ui", "settings"]),
    ("openxr", &["platform"]),
    ("egui", &["app", "platform", "tools", "ui"]),
    ("gltf", &["formats"]),
    ("ifc_lite_core", &["formats"]),
    ("ifc_lite_geometry", &["formats"]),
    ("rodio", &["audio"]),
];

/// Pairs where the first is above the second, and still may not know it.
const STRANGERS: [(&str, &str); 6] = [
    ("walkthrough", "render"),
    ("walkthrough", "gpu"),
    ("render", "sim"),
    ("render", "catalogue"),
    ("sim", "store"),
    ("sim", "import"),
];

/// The most files that may have methods of one type, apart from those of traits.
const MOST_FILES_FOR_A_TYPE: usize = 2;

/// Vulkan records every kind of command on one buffer, and each file of `gpu/` wraps its own kind.
const SPREAD_BY_DESIGN: &str = "Commands";

/// The files that start threads. All other background work is a `Job`.
const THREAD_STARTERS: [&str; 6] = [
    "audio",
    "job",
    "light",
    "meeting::network::socket",
    "platform::desktop::event_loop",
    "render::resources::textures",
];

/// From the crate's root: `["sim", "drag"]`.
type ModulePath = Vec<String>;

/// What one file names.
#[derive(Default)]
struct Names {
    paths: Vec<Vec<String>>,
    /// The path behind each name that it imports.
    imports: BTreeMap<String, Vec<String>>,
    /// The types that it gives methods of their own.
    implemented: Vec<Vec<String>>,
}

/// Every file of the library but its tests.
struct Source(BTreeMap<ModulePath, Names>);

impl Names {
    fn add_use(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let with = |last: &syn::Ident| {
            [prefix, &[last.to_string()][usize::from(last == "self" && !prefix.is_empty())..]].concat()
        };
        let (name, path) = match tree {
            syn::UseTree::Path(step) => return self.add_use(&with(&step.ident), &step.tree),
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(prefix, tree));
            }
            syn::UseTree::Glob(_) => return self.paths.push(prefix.to_vec()),
            syn::UseTree::Name(leaf) => (with(&leaf.ident).pop().unwrap(), with(&leaf.ident)),
            syn::UseTree::Rename(leaf) => (leaf.rename.to_string(), with(&leaf.ident)),
        };
        self.paths.push(path.clone());
        self.imports.insert(name, path);
    }

    /// A macro's arguments are not parsed, so paths are picked out of their tokens.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Vec::new(), 0);
        for token in tokens {
            match &token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => colons += 1,
                TokenTree::Ident(name) if std::mem::take(&mut colons) == 2 => path.push(name.to_string()),
                _ => {
                    self.paths.extend((path.len() > 1).then(|| path.clone()));
                    (path, colons) = (vec![token.to_string()], 0);
                    if let TokenTree::Group(group) = token {
                        self.add_tokens(group.stream());
                    }
                }
            }
        }
        self.paths.extend((path.len() > 1).then_some(path));
    }
}

impl Visit<'_> for Names {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let steps: Vec<_> = path.segments.iter().map(|step| step.ident.to_string()).collect();
        self.paths.extend((steps.len() > 1).then_some(steps));
        visit::visit_path(self, path);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let (None, syn::Type::Path(kind)) = (&item.trait_, &*item.self_ty) {
            self.implemented.push(kind.path.segments.iter().map(|step| step.ident.to_string()).collect());
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.add_tokens(call.tokens.clone());
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }
}

impl Source {
    fn read() -> Self {
        let mut source = Self(BTreeMap::new());
        source.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        source
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let own = match stem {
                "tests" | "main" => continue,
                "mod" | "lib" => module.to_vec(),
                _ => [module, &[stem.to_owned()]].concat(),
            };
            if path.is_dir() {
                self.add_folder(&path, &own);
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                let names = self.0.entry(own).or_default();
                names.visit_file(&syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap());
            }
        }
    }

    /// The file that defines what a path names, through any re-exports. For another crate's item, that is `from` itself.
    fn resolve(&self, from: &ModulePath, path: &[String]) -> ModulePath {
        let mut module = from.clone();
        for (i, step) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(step)].concat();
            match step.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ => {
                    let import = self.0[&module].imports.get(step).filter(|import| import[0] != *step);
                    return import.map_or(module.clone(), |import| {
                        self.resolve(&module, &[import, &path[i + 1..]].concat())
                    });
                }
            }
        }
        module
    }

    fn imports(&self, from: &ModulePath) -> BTreeSet<ModulePath> {
        self.0[from].paths.iter().map(|path| self.resolve(from, path)).filter(|to| to != from).collect()
    }
}

/// The modules in each row of the architecture page's table, from the top.
fn documented_layers() -> Vec<Vec<String>> {
    let page = include_str!("../docs/programmers/architecture.md");
    let rows = page.lines().skip_while(|line| !line.starts_with("| Under `src/`")).skip(2);
    let modules = |row: &str| {
        let names = row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        names.map(|name| name.trim_end_matches('/').trim_end_matches(".rs").to_owned()).collect()
    };
    rows.take_while(|line| line.starts_with('|')).map(modules).collect()
}

#[test]
fn imports_point_down_the_architecture_pages_table() {
    let (source, layers) = (Source::read(), documented_layers());
    let in_source: BTreeSet<_> = source.0.keys().filter_map(|module| module.first()).collect();
    assert_eq!(in_source, layers.iter().flatten().collect());

    let row = |module: &String| layers.iter().position(|layer| layer.contains(module));
    let mut faults = Vec::new();
    for from in source.0.keys().filter(|module| !module.is_empty()) {
        for to in source.imports(from).iter().filter(|to| to[0] != from[0]) {
            if row(&to[0]) <= row(&from[0]) || STRANGERS.contains(&(&from[0], &to[0])) {
                faults.push(format!("{} imports {}", from.join("::"), to.join("::")));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn devices_and_formats_are_known_only_to_their_own_layers() {
    let source = Source::read();
    for (library, allowed) in CONFINED {
        let users = source.0.iter().filter(|(_, names)| names.paths.iter().any(|path| path[0] == library));
        let users: BTreeSet<_> = users.map(|(module, _)| module[0].as_str()).collect();
        assert_eq!(users, allowed.iter().copied().collect(), "those that use {library}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle_apart_from_a_module_and_its_children() {
    let source = Source::read();
    let is_family = |a: &ModulePath, b: &ModulePath| a.starts_with(b) || b.starts_with(a);
    let outside_family =
        |from| Vec::from_iter(source.imports(from).into_iter().filter(|to| !is_family(from, to)));
    let mut left: BTreeMap<_, _> = source.0.keys().map(|from| (from.clone(), outside_family(from))).collect();
    assert!(left.values().map(Vec::len).sum::<usize>() > left.len(), "the imports were not found");
    // A file that imports none of the others, or that none of them imports, is in no circle.
    loop {
        let is_at_an_end = |file: &&ModulePath| {
            !left[*file].iter().any(|to| left.contains_key(to)) || !left.values().any(|to| to.contains(file))
        };
        let Some(end) = left.keys().find(is_at_an_end).cloned() else { break };
        left.remove(&end);
    }
    let among_them = |to: &[ModulePath]| {
        Vec::from_iter(to.iter().filter(|to| left.contains_key(*to)).map(|to| to.join("::")))
    };
    let circles: Vec<_> =
        left.iter().map(|(from, to)| format!("{} imports {:?}", from.join("::"), among_them(to))).collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn no_type_has_its_methods_spread_over_many_files() {
    let (source, mut files) = (Source::read(), BTreeMap::<_, BTreeSet<_>>::new());
    for (from, names) in &source.0 {
        for kind in &names.implemented {
            files.entry((source.resolve(from, kind), kind.last())).or_default().insert(from.join("::"));
        }
    }
    assert!(files.values().any(|files| files.len() > 1), "the types were not followed from file to file");
    files.retain(|(_, name), files| files.len() > MOST_FILES_FOR_A_TYPE && name.unwrap() != SPREAD_BY_DESIGN);
    assert!(files.is_empty(), "{files:#?}");
}

#[test]
fn only_jobs_and_the_lasting_workers_start_threads() {
    let starts = |path: &Vec<String>| {
        path.windows(2).any(|pair| pair[0] == "thread" && ["spawn", "Builder"].contains(&&*pair[1]))
    };
    let source = Source::read();
    let starters = source.0.iter().filter(|(_, names)| names.paths.iter().any(starts));
    assert_eq!(Vec::from_iter(starters.map(|(file, _)| file.join("::"))), THREAD_STARTERS);
}
