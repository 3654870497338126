use crate::support::*;

fn entry_files(place: &Place) -> Vec<std::path::PathBuf> {
    files_under(&place.cache().join("store-v1/entries"))
}

#[test]
fn a_damaged_entry_is_made_again() {
    if !has("rustc") {
        return;
    }
    let place = Place::new();
    place.write("2342.rs", include_str!("../../problems/ddr/solutions/other_foot.rs")).run("test 2342.rs", 0);
    for spare_manifests in [true, false] {
        for file in entry_files(&place).iter().filter(|file| !(spare_manifests && file.ends_with("manifest.json"))) {
            std::fs::write(file, vec![b'1'; file.metadata().unwrap().len() as usize]).unwrap();
        }
        place.run("test 2342.rs", 0);
    }
}

#[test]
fn graders_share_a_cache_while_it_is_being_cleaned() {
    if !has("gcc") {
        return;
    }
    let place = Place::with_sum_test();
    place.write("sum.c", SUM_C);
    std::thread::scope(|scope| {
        for line in ["test sum.c", "test sum.c", "test sum.c", "clean"] {
            let place = &place;
            scope.spawn(move || (0..4).for_each(|_| drop(place.run(line, 0))));
        }
    });
}

#[test]
fn the_cache_keeps_to_its_cap_and_clean_spares_other_files() {
    let place = Place::new();
    place.write("grader.toml", "cache_size = '1MiB'").write("../cache/mine.txt", "keep");
    for round in 0..6 {
        let text = format!("{round}\r\n").repeat(200_000);
        place.write("tests/1.in", &text).write("tests/1.out", &text).run("test -c cat", 0);
        let size: u64 = entry_files(&place).iter().map(|file| file.metadata().unwrap().len()).sum();
        assert!((400_000..1 << 20).contains(&size), "{size}");
    }
    place.run("clean", 0);
    assert!(entry_files(&place).is_empty());
    assert_eq!(place.read("../cache/mine.txt"), "keep");
}
