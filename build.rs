fn main() {
    // `native_linux` selects the code that uses Linux's own features. Without it, the portable code is used.
    println!("cargo::rustc-check-cfg=cfg(native_linux)");
    let is_linux = std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
    if is_linux && std::env::var_os("CARGO_FEATURE_PORTABLE").is_none() {
        println!("cargo::rustc-cfg=native_linux");
    }
    // These folders are embedded, and cargo would not notice a new file in them.
    for folder in ["problems", "testcases", "tests/cases"] {
        if std::path::Path::new(folder).exists() {
            println!("cargo::rerun-if-changed={folder}");
        }
    }
}
