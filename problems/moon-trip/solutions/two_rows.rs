// The (direction, column) table, keeping only the row above.
const IMPOSSIBLE: i32 = 1_000_000_000;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let m = numbers[1] as usize;
    let mut above = vec![[0; 3]; m];
    for fuel in numbers[2..].chunks(m) {
        let mut row = vec![[IMPOSSIBLE; 3]; m];
        for column in 0..m {
            if column > 0 {
                row[column][0] = above[column - 1][1].min(above[column - 1][2]) + fuel[column];
            }
            row[column][1] = above[column][0].min(above[column][2]) + fuel[column];
            if column + 1 < m {
                row[column][2] = above[column + 1][0].min(above[column + 1][1]) + fuel[column];
            }
        }
        above = row;
    }
    println!("{}", above[0..m].iter().flatten().min().unwrap());
}
