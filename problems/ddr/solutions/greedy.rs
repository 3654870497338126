// Wrong: always moves the foot that is cheaper now, whatever comes next.
fn effort(from: usize, to: usize) -> u32 {
    if from == 0 { 2 } else { [1, 3, 4, 3][from.abs_diff(to)] }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let steps: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).take_while(|&pad| pad != 0).collect();
    let (mut feet, mut total) = ([0, 0], 0);
    for pad in steps {
        let foot = if effort(feet[0], pad) <= effort(feet[1], pad) { 0 } else { 1 };
        total += effort(feet[foot], pad);
        feet[foot] = pad;
    }
    println!("{total}");
}
