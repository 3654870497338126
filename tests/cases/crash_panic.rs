// RE | says panic: no luck
fn main() {
    panic!("no luck");
}
