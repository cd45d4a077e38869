//! Fuzz targets. Each gives its bytes to a family of parsers, and uses what they accept. None may panic.
//!
//! `acceptance/fuzz` links this with libFuzzer, and the tests run it on the seeds and on what it has found.

mod input;
mod pack;
mod stored;
mod tables;
mod words;
mod written;

/// An error is a parser's refusal, which is no finding.
pub type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Takes one input.
pub type Target = fn(&[u8]) -> Outcome;

/// Each is named as its folder of seeds is.
pub const TARGETS: [(&str, Target); 5] = [
    ("pack", pack::run),
    ("stored", stored::run),
    ("tables", tables::run),
    ("words", words::run),
    ("written", written::run),
];

#[cfg(test)]
mod tests {
    use std::fs;

    /// A seed that is refused would leave the fuzzer at the door. Findings are named `found-...`.
    #[test]
    fn each_seed_is_accepted_and_no_earlier_finding_panics() {
        let mut refused = Vec::new();
        for (name, run) in super::TARGETS {
            let inputs: Vec<_> = fs::read_dir(format!("seeds/{name}")).unwrap().map(Result::unwrap).collect();
            assert!(!inputs.is_empty(), "{name} has no seed");
            for input in inputs {
                println!("{}", input.path().display());
                let refusal = run(&fs::read(input.path()).unwrap()).err();
                let is_seed = !input.file_name().to_string_lossy().starts_with("found-");
                refused.extend(refusal.filter(|_| is_seed).map(|cause| format!("{:?}: {cause}", input.path())));
            }
        }
        assert!(refused.is_empty(), "{}", refused.join("\n"));
    }
}
