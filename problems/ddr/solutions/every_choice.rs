// Tries both feet at every step, so the time doubles with each.
fn effort(from: usize, to: usize) -> u32 {
    if from == 0 { 2 } else { [1, 3, 4, 3][from.abs_diff(to)] }
}

fn least(steps: &[usize], left: usize, right: usize) -> u32 {
    let Some((&pad, rest)) = steps.split_first() else { return 0 };
    let choices = vec![(left, right), (right, left)].into_iter().filter(|&(_, still)| still != pad);
    choices.map(|(moved, still)| effort(moved, pad) + least(rest, pad, still)).min().unwrap()
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let steps: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).take_while(|&pad| pad != 0).collect();
    println!("{}", least(&steps, 0, 0));
}
