fn main() {
    // The bundled problems are embedded, and cargo would not notice a new file among them.
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=testcases");
}
