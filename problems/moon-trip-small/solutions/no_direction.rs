// Wrong: the table forgets the last direction, so a route may repeat it.
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let m = numbers[1] as usize;
    let mut above = vec![0; m];
    for fuel in numbers[2..].chunks(m) {
        let cheapest_above = |column: usize| above[column.saturating_sub(1)..m.min(column + 2)].iter().min().unwrap();
        above = (0..m).map(|column| cheapest_above(column) + fuel[column]).collect();
    }
    println!("{}", above.iter().min().unwrap());
}
