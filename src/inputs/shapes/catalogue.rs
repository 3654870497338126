//! Picks the shapes that a search tries on a format: a fixed list of the likeliest ones, random combinations, and
//! variations of a shape that has done well.

use super::patterns::Pattern;
use super::roles::{self, Role};
use super::values::skewed;
use super::{Shape, name_of};
use crate::base::Random;
use crate::inputs::format::InputFormat;

/// Each list has the patterns for one kind of variable, starting with those that most often break a solution.
const SIZES: &str = "max min middle sqrt powers small uniform";
const SINGLES: &str =
    "max middle min sqrt related near-max uniform squares powers primes limits prime-powers composite small";
const NUMBERS: &str = "max min rising falling index index+reversed collisions alternating stripes near-max next-index \
    peak index+shuffled last-differs extremes squares powers primes limits related few small middle composite \
    prime-powers peak+flipped zigzag equal last-differs+flipped last-differs+reversed runs periodic palindrome";
const LETTERS: &str = "min last-differs alternating max rising falling last-differs+reversed index runs periodic \
    palindrome extremes stripes thue-morse peak";
const BRACKETS: &str = "nested min alternating max balanced falling rising alternating+flipped runs";
const CELLS: &str = "open corridor blocked corridor+flipped snake checkerboard scattered scattered+flipped rising \
    falling snake+flipped max min near-max extremes few";
const QUERY_TYPES: &str = "rising falling max min alternating uniform last-differs index";
const EDGES: &str = "path path+flipped star star+flipped chain chain+flipped chain+reversed path+reversed layers cycle broom \
    caterpillar path+shuffled binary-tree path+flipped+reversed star+reversed hub";
const PARENTS: &str = "path star broom caterpillar path+shuffled binary-tree";
/// A pattern's rank is its index in one of those lists. The first combination of sizes is tried with the patterns of
/// every rank, and each other combination with this many ranks.
const RANKS_FOR_OTHER_SIZES: usize = 3;
/// At this rank, two columns that may be edges are treated as ranges of positions instead, as wide as possible.
const RANK_OF_WIDE_RANGES: usize = 11;
/// The shapes from `Catalogue::classic_tests` are tried at about the same time as the patterns of this rank.
const RANK_OF_CLASSIC_TESTS: usize = 6;
/// From this length on, a Thue-Morse string and its complement have the same polynomial hash modulo 2^64.
const COLLIDING_LENGTH: u64 = 2048;

/// Which variables get the pattern of the current rank, and what the others get.
#[derive(Clone, Copy)]
enum Mix {
    /// Numbers stay at their maximum, because heavy weights make a graph or a grid harder.
    LargestNumbers,
    SameRank,
    /// Single values stay in the middle of their range, where the width of a window is often hardest.
    MiddleSingles,
    /// Each further array or string gets the next rank, because two may be hardest if they differ.
    DifferentRanks,
}

struct Variable {
    name: String,
    role: Role,
    /// For the start of an edge that no constraint declares, this names its end. The two may be a range of positions.
    end: Option<String>,
    patterns: Vec<Pattern>,
}

pub struct Catalogue {
    sizes: Vec<Variable>,
    values: Vec<Variable>,
    /// The highest bound of any size.
    pub largest_size: u64,
}

fn pattern(name: &str) -> Pattern {
    name.parse().expect("the lists name only known patterns")
}

impl Catalogue {
    pub fn of(format: &InputFormat) -> Self {
        let (slots, ranges) = (&format.schema.slots, &format.plan.ranges);
        let mut catalogue = Self { sizes: Vec::new(), values: Vec::new(), largest_size: 0 };
        for (slot, role) in roles::of(&format.schema, &format.plan).into_iter().enumerate() {
            let names = match role {
                _ if !format.plan.can_vary(&format.schema, slot) => continue,
                Role::EdgeEnd { .. } => continue,
                Role::Cases | Role::Size => SIZES,
                Role::Source => "min uniform max",
                Role::Target => "max uniform min",
                Role::Single => SINGLES,
                Role::Number => NUMBERS,
                Role::QueryType => QUERY_TYPES,
                Role::Letter => LETTERS,
                Role::Bracket => BRACKETS,
                Role::Cell => CELLS,
                Role::Parent => PARENTS,
                Role::EdgeStart { .. } => EDGES,
            };
            let end = match role {
                Role::EdgeStart { end, is_declared: false } => Some(slots[end].name.clone()),
                _ => None,
            };
            let patterns = names.split_whitespace().map(pattern).collect();
            let variable = Variable { name: name_of(&slots[slot]).to_owned(), role, end, patterns };
            if role.is_size() && !ranges[slot].is_unbounded() {
                catalogue.largest_size =
                    catalogue.largest_size.max(u64::try_from(ranges[slot].high).unwrap_or(u64::MAX));
            }
            (if role.is_size() { &mut catalogue.sizes } else { &mut catalogue.values }).push(variable);
        }
        catalogue
    }

    /// Lists the shapes that are likeliest to break a solution, best first. Nearly all are of full size.
    pub fn likeliest(&self) -> Vec<Shape> {
        let size_shapes = self.size_shapes();
        let longest_list = self.values.iter().map(|variable| variable.patterns.len()).max().unwrap_or(1);
        let mut ranked: Vec<(usize, Shape)> = Vec::new();
        for (size_rank, sizes) in size_shapes.iter().enumerate() {
            for rank in 0..if size_rank == 0 { longest_list } else { RANKS_FOR_OTHER_SIZES } {
                let priority = if size_rank == 0 { rank } else { size_rank + 8 * rank };
                let mixes = [Mix::LargestNumbers, Mix::SameRank, Mix::MiddleSingles, Mix::DifferentRanks];
                for (delay, mix) in mixes.into_iter().enumerate() {
                    ranked.push((priority + 2 * delay, self.with_values(sizes.clone(), rank, mix)));
                }
            }
        }
        ranked.extend(self.classic_tests(&size_shapes[0]).into_iter().map(|shape| (RANK_OF_CLASSIC_TESTS, shape)));
        ranked.sort_by_key(|(priority, _)| *priority);
        let mut shapes: Vec<Shape> = Vec::new();
        for (_, shape) in ranked {
            if !shapes.contains(&shape) {
                shapes.push(shape);
            }
        }
        shapes
    }

    /// Lists the well-known tests that need several patterns at once, which a random combination would rarely hit.
    fn classic_tests(&self, sizes: &Shape) -> Vec<Shape> {
        let with_role =
            |is_wanted: fn(Role) -> bool| self.values.iter().filter(move |variable| is_wanted(variable.role));
        let mut shapes = Vec::new();
        // Ever lighter edges into a hub make Dijkstra's algorithm visit it repeatedly, unless it skips stale entries.
        if let Some(edges) = with_role(|role| matches!(role, Role::EdgeStart { .. })).next() {
            let mut shape = sizes.clone();
            shape.set(&edges.name, pattern("hub"));
            with_role(|role| role == Role::Number).for_each(|weight| shape.set(&weight.name, pattern("falling")));
            shapes.push(shape);
        }
        let mut shape = Shape { size_cap: Some(COLLIDING_LENGTH), ..sizes.clone() };
        for (string, name) in with_role(|role| role == Role::Letter).zip(["thue-morse", "thue-morse+flipped"]) {
            shape.set(&string.name, pattern(name));
        }
        shapes.extend((shape.parts != sizes.parts).then_some(shape));
        shapes
    }

    /// Lists combinations of sizes: one huge case, as many cases as possible, and each size lower while the rest are at
    /// their maximum.
    fn size_shapes(&self) -> Vec<Shape> {
        let (cases, others): (Vec<&Variable>, Vec<&Variable>) =
            self.sizes.iter().partition(|size| size.role == Role::Cases);
        let mut one_case = Shape::default();
        cases.iter().for_each(|cases| one_case.set(&cases.name, pattern("min")));
        let mut shapes = vec![one_case.clone(), Shape::default()];
        for lower in ["min", "middle", "sqrt"].map(pattern).into_iter().filter(|_| others.len() > 1) {
            for lowered in &others {
                let mut shape = one_case.clone();
                // Sizes that are named `max` are chosen first, which leaves the fewest vertices for the most edges.
                if lower == pattern("min") {
                    others.iter().for_each(|size| shape.set(&size.name, pattern("max")));
                }
                shape.set(&lowered.name, lower);
                shapes.push(shape);
            }
        }
        shapes.dedup();
        shapes
    }

    fn with_values(&self, mut shape: Shape, rank: usize, mix: Mix) -> Shape {
        let mut has_edges = false;
        for (index, variable) in self.values.iter().enumerate() {
            let earlier = self.values[..index].iter().filter(|other| other.role == variable.role).count();
            let own_rank = match (mix, variable.role) {
                (_, Role::Source | Role::Target) | (Mix::LargestNumbers, Role::Number | Role::Single) => 0,
                (Mix::MiddleSingles, Role::Single) => 1,
                (Mix::DifferentRanks, _) => rank + earlier,
                _ => rank,
            };
            match &variable.end {
                // Pairs that come after a list of edges are usually queries, and the first list may be queries too.
                Some(end) if has_edges || rank == RANK_OF_WIDE_RANGES => {
                    shape.set(&variable.name, pattern("min"));
                    shape.set(end, pattern("max"));
                }
                _ => shape.set(&variable.name, variable.patterns[own_rank % variable.patterns.len()]),
            }
            has_edges |= matches!(variable.role, Role::EdgeStart { .. } | Role::Parent);
        }
        shape
    }

    /// Returns a shape in which every value is uniform, single ones included.
    pub fn uniform(&self) -> Shape {
        let mut shape = self.size_shapes().swap_remove(0);
        let singles =
            self.values.iter().filter(|variable| matches!(variable.role, Role::Single | Role::Source | Role::Target));
        singles.for_each(|single| shape.set(&single.name, pattern("uniform")));
        shape
    }

    pub fn random(&self, random: &mut Random) -> Shape {
        let mut size_shapes = self.size_shapes();
        let pick = if random.one_in(2) { 0 } else { skewed(random, size_shapes.len() - 1) };
        let mut shape = size_shapes.swap_remove(pick);
        self.values.iter().for_each(|variable| variable.redraw(&mut shape, random));
        shape
    }

    /// Returns the shape with a new pattern for one variable.
    pub fn varied(&self, shape: &Shape, random: &mut Random) -> Shape {
        let mut shape = shape.clone();
        let varies_a_size = self.values.is_empty() || (!self.sizes.is_empty() && random.one_in(4));
        let variables = if varies_a_size { &self.sizes } else { &self.values };
        if let Some(variable) = variables.get(random.below(variables.len())) {
            variable.redraw(&mut shape, random);
        }
        shape
    }
}

impl Variable {
    fn redraw(&self, shape: &mut Shape, random: &mut Random) {
        self.end.iter().for_each(|end| shape.remove(end));
        match (&self.end, random.below(10)) {
            (_, 0) => shape.remove(&self.name),
            (_, 1) => shape.set(&self.name, pattern("random")),
            (Some(end), 2..=4) => {
                let pairs = [
                    ["min", "max"],
                    ["min", "max"],
                    ["max", "min"],
                    ["rising", "falling"],
                    ["min", "uniform"],
                    ["uniform", "max"],
                    ["index", "index"],
                    ["max", "max"],
                ];
                let [of_start, of_end] = pairs[random.below(pairs.len())].map(pattern);
                shape.set(&self.name, of_start);
                shape.set(end, of_end);
            }
            _ => shape.set(&self.name, self.patterns[skewed(random, self.patterns.len() - 1)]),
        }
    }
}
