//! The rules by which a constraint gets into a table. Each needs a case in `tests/inference/` whose table has its
//! constraint, or a test fails.

macro_rules! rules {
    ($($rule:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Rule { $($rule),* }

        #[cfg(test)]
        pub const ALL_RULES: &[Rule] = &[$(Rule::$rule),*];
    };
}

rules! {
    // Types and bounds.
    Alphabet, Words, Decimals, ExactLength, StatedBound, StatedRelation, UnnamedBound, AssertedBound, IndexBound,
    CapacityBound, GuessedRange,
    // What a sentence of the statement says in so many words.
    StatedMembers, StatedLength, StatedAlternatives, StatedCondition, StatedCount, StatedDistinct, StatedOrder,
    StatedProperty,
    // Graphs.
    Tree, OneParentEach, Reachable, Connected, SimpleGraph, DistinctPairs, Acyclic,
    // Lists.
    Triangle, ShrinkingTriangle, Permutation, Distinct, Rising, Falling, Sum, EarlierParentsWithRoot, EarlierParents, Parents,
    // Single numbers.
    NeverZero, CaseNumber, FewValues, RoundNumber, PowerOfTwo, Prime, Even, Odd,
    // Pairs of variables.
    AtMostAnOuterValue, Multiple, Order, NoLoops, Unequal,
    // Strings.
    Balanced, NoLeadingZero, Pattern, OneSign,
    // Grids, and the cells of any string or array.
    Symmetric, Diagonal, OnlyOnTheDiagonal, Border, Corner, ExactlyOnce, CountedCells, AtLeastOnce,
}
