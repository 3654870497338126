// Eight significant digits are enough, in any notation.
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<f64> = text.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    let length: f64 = numbers.windows(4).step_by(2).map(|leg| (leg[2] - leg[0]).hypot(leg[3] - leg[1])).sum();
    println!("{length:.7e}");
}
