fn main() {
    // These folders are embedded, and cargo would not notice a new file in them.
    for folder in ["problems", "testcases", "tests/cases"] {
        if std::path::Path::new(folder).exists() {
            println!("cargo::rerun-if-changed={folder}");
        }
    }
}
