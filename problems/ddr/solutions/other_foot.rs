// One foot is always on the last pad, so the table needs only the other.
const IMPOSSIBLE: u32 = 1_000_000_000;

fn effort(from: usize, to: usize) -> u32 {
    if from == 0 { 2 } else { [1, 3, 4, 3][from.abs_diff(to)] }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let steps: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).take_while(|&pad| pad != 0).collect();
    let mut least = [0, IMPOSSIBLE, IMPOSSIBLE, IMPOSSIBLE, IMPOSSIBLE];
    let mut last = 0;
    for pad in steps {
        let mut after = [IMPOSSIBLE; 5];
        for other in 0..5 {
            for (moved, still) in [(last, other), (other, last)] {
                if still != pad {
                    after[still] = after[still].min(least[other] + effort(moved, pad));
                }
            }
        }
        (least, last) = (after, pad);
    }
    println!("{}", least.iter().min().unwrap());
}
