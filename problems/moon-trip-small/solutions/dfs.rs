// Tries every route. Their number doubles with each row.
fn onward(rows: &[&[i32]], column: i32, last: i32) -> i32 {
    let Some(&fuel) = rows[0].get(column as usize) else { return 1_000_000_000 };
    if rows.len() == 1 {
        return fuel;
    }
    fuel + (-1..=1).filter(|&step| step != last).map(|step| onward(&rows[1..], column + step, step)).min().unwrap()
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let rows: Vec<&[i32]> = numbers[2..].chunks(numbers[1] as usize).collect();
    println!("{}", (0..numbers[1]).map(|column| onward(&rows, column, 2)).min().unwrap());
}
