//! The order in which files require each other.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

/// Files are numbered so that each comes after all that it requires.
#[derive(Debug, Default)]
pub struct FileOrder {
    /// For each file, its number in the list that the order was made from.
    pub original: Vec<usize>,
    pub requires: Vec<Vec<usize>>,
    /// What each requires, directly or not, in order.
    pub ancestors: Vec<Vec<usize>>,
    pub descendants: Vec<Vec<usize>>,
}

impl FileOrder {
    /// Keeps the `wanted` files and what they require. The error is a file that requires itself.
    pub fn new(requires: &[Vec<usize>], wanted: impl Iterator<Item = usize>) -> Result<Self, usize> {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<NodeIndex> = requires.iter().map(|_| graph.add_node(())).collect();
        for (file, required) in requires.iter().enumerate() {
            graph.extend_with_edges(required.iter().map(|&other| (nodes[file], nodes[other])));
        }
        let mut order = Self::default();
        let mut numbers = vec![None; requires.len()];
        let mut search = DfsPostOrder::empty(&graph);
        for start in wanted {
            search.move_to(nodes[start]);
            while let Some(file) = search.next(&graph).map(NodeIndex::index) {
                let required: Option<Vec<usize>> = requires[file].iter().map(|&other| numbers[other]).collect();
                numbers[file] = Some(order.original.len());
                order.add(file, required.ok_or(file)?);
            }
        }
        Ok(order)
    }

    /// Whether `file` is `other`, or requires it, directly or not.
    pub fn sees(&self, file: usize, other: usize) -> bool {
        file == other || self.ancestors[file].binary_search(&other).is_ok()
    }

    /// `files` and all that they require, in order.
    pub fn with_ancestors(&self, files: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut included = vec![false; self.ancestors.len()];
        for file in files {
            if !std::mem::replace(&mut included[file], true) {
                self.ancestors[file].iter().for_each(|&ancestor| included[ancestor] = true);
            }
        }
        (0..included.len()).filter(|&file| included[file]).collect()
    }

    /// What `files`, which are in order, require beside each other.
    pub fn imports_of(&self, files: &[usize]) -> Vec<usize> {
        let mut imports = self.with_ancestors(files.iter().copied());
        imports.retain(|file| files.binary_search(file).is_err());
        imports
    }

    fn add(&mut self, original: usize, requires: Vec<usize>) {
        let ancestors = self.with_ancestors(requires.iter().copied());
        for &ancestor in &ancestors {
            self.descendants[ancestor].push(self.original.len());
        }
        self.original.push(original);
        self.requires.push(requires);
        self.ancestors.push(ancestors);
        self.descendants.push(Vec::new());
    }
}
