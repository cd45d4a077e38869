//! Which field of the game's rows each column of the master is, by names and by the values that they share.

use std::collections::{BTreeMap, HashMap};

use crate::audit::plan::Plan;
use crate::audit::table::Table;
use crate::audit::value::{Kind, name_key};

/// The share of a field's values that a column of another name must have too, to be tried as the same.
const SHARED: f32 = 0.5;

/// A column of the master, the data's field for it, and whether a name or the user says so.
pub type Link = (usize, usize, bool);

/// A master whose values are listed once, so that a table costs only its own size. A HAR file can have hundreds.
pub struct Linker<'a> {
    master: &'a Table,
    plan: &'a Plan,
    wanted: Vec<usize>,
    /// The columns of each kind that hold each value.
    holders: BTreeMap<Kind, HashMap<String, Vec<usize>>>,
}

impl<'a> Linker<'a> {
    pub fn new(master: &'a Table, plan: &'a Plan) -> Self {
        let (wanted, mut holders) = (master.wanted(plan), BTreeMap::<_, HashMap<_, Vec<_>>>::new());
        for &column in &wanted {
            let kind = master.columns[column].kind;
            let holders = holders.entry(kind).or_default();
            master.values(column, kind).into_iter().for_each(|value| holders.entry(value).or_default().push(column));
        }
        Self { master, plan, wanted, holders }
    }

    /// The first of the tables that share the most values with the master, and how many that is.
    pub fn best<'t>(&self, tables: &'t [Table]) -> Option<(&'t Table, usize)> {
        tables.iter().rev().map(|data| (data, self.links(data).1)).max_by_key(|(_, shared)| *shared)
    }

    /// The columns that the two tables share, and how many values they share in them.
    pub fn links(&self, data: &Table) -> (Vec<Link>, usize) {
        let (mut found, mut links, mut total) = (Vec::new(), Vec::<Link>::new(), 0);
        let (master, plan, in_common) = (self.master, self.plan, self.in_common(data));
        let spell = |name: &str| (name_key(name), name_key(name.rsplit('.').next().unwrap_or_default()));
        let names: Vec<_> = data.columns.iter().map(|field| spell(&field.name)).collect();
        for &column in &self.wanted {
            let name = name_key(&master.columns[column].name);
            let given =
                plan.from.iter().find(|(it, _)| master.column(it) == Some(column)).map(|(_, it)| data.column(it));
            for (field, (whole, leaf)) in names.iter().enumerate() {
                let rank = match given {
                    Some(given) if given == Some(field) => 3,
                    Some(_) => continue,
                    None => 2 * usize::from(*whole == name),
                };
                let ((shared, own), is_leaf) = (in_common[field][column], *leaf == name);
                if rank > 0 || shared > 0 && (is_leaf || shared as f32 >= SHARED * own as f32) {
                    found.push((rank, is_leaf, shared, column, field));
                }
            }
        }
        found.sort_by_key(|&(rank, is_leaf, shared, ..)| std::cmp::Reverse((rank, is_leaf, shared)));
        for (rank, _, shared, column, field) in found {
            if links.iter().all(|link| link.0 != column && link.1 != field) {
                links.push((column, field, rank > 0));
                total += shared;
            }
        }
        links.sort_unstable();
        (links, total)
    }

    /// For each field and each column: how many different values they share, and how many the field has.
    fn in_common(&self, data: &Table) -> Vec<Vec<(usize, usize)>> {
        let mut counts = vec![vec![(0, 0); self.master.columns.len()]; data.columns.len()];
        for (field, counts) in counts.iter_mut().enumerate() {
            for (&kind, holders) in &self.holders {
                let own = data.values(field, kind);
                let alike = self.wanted.iter().filter(|&&column| self.master.columns[column].kind == kind);
                alike.for_each(|&column| counts[column].1 = own.len());
                own.iter().filter_map(|value| holders.get(value)).flatten().for_each(|&column| counts[column].0 += 1);
            }
        }
        counts
    }
}
