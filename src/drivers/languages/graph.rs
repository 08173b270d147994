//! Which package depends on which. A package is its number.

use std::collections::{BTreeMap, VecDeque};

/// For each package, those that it depends on.
pub(super) struct Graph(pub(super) Vec<Vec<usize>>);

impl Graph {
    /// Each package that `roots` lead to, with a shortest way from one of them to it.
    pub(super) fn routes(&self, roots: &[usize]) -> BTreeMap<usize, Vec<usize>> {
        let mut routes = BTreeMap::new();
        let mut queue = VecDeque::from_iter(roots.iter().map(|&root| (root, Vec::new())));
        while let Some((package, mut route)) = queue.pop_front() {
            if routes.contains_key(&package) {
                continue;
            }
            route.push(package);
            queue.extend(self.0[package].iter().map(|&next| (next, route.clone())));
            routes.insert(package, route);
        }
        routes
    }

    /// A package and all that it needs.
    pub(super) fn closure(&self, package: usize) -> Vec<usize> {
        self.routes(&[package]).into_keys().collect()
    }

    /// How each package is reached. It is for development if only `dev_roots` lead to it.
    pub(super) fn reach(&self, roots: &[usize], dev_roots: &[usize]) -> BTreeMap<usize, Reach> {
        let mut all = BTreeMap::new();
        for (roots, is_dev) in [(dev_roots, true), (roots, false)] {
            for (package, route) in self.routes(roots) {
                all.insert(package, Reach { route, is_dev });
            }
        }
        all
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Reach {
    pub(super) route: Vec<usize>,
    pub(super) is_dev: bool,
}

#[test]
fn what_a_shipped_package_needs_is_shipped_whoever_else_needs_it() {
    let reach = Graph(vec![vec![1], vec![2, 0], vec![], vec![2], vec![]]).reach(&[0], &[3]);
    assert_eq!(reach[&2], Reach { route: vec![0, 1, 2], is_dev: false });
    assert_eq!(reach[&3], Reach { route: vec![3], is_dev: true });
    assert!(!reach.contains_key(&4));
}
