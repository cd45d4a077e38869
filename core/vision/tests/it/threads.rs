use std::thread;

use tapsight_vision::threads;

/// One test, because the setting is the whole process's.
#[test]
fn work_runs_in_our_pool_or_on_the_caller() {
    let names = || threads::map_range(16, |_| thread::current().name().map(String::from));
    threads::set_threads(1);
    assert!(names().iter().all(|name| name.as_deref() == thread::current().name()));
    threads::set_threads(3);
    for _ in 0..2 {
        assert!(names().iter().all(|name| name.as_ref().is_some_and(|name| name.starts_with("tapsight-"))));
        let mut items = [0; 7];
        threads::for_each_chunk(&mut items, 3, |index, chunk| chunk.fill(index));
        assert_eq!(threads::map(&items, |item| item * 2), [0, 0, 0, 2, 2, 2, 4]);
        threads::shutdown();
    }
    threads::set_threads(0);
}
