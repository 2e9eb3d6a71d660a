//! Searches the file argv[1] with patterns that take different engines.
use regex::Regex;
use std::{env, fs};

const PATTERNS: [&str; 6] = [
    r"function\s+(\w+)\(([^)]*)\)",
    r#""(?:[^"\\\n]|\\.)*""#,
    r"(?i)(source|target|program)(file|map|options)s?",
    r"\b(\d+) /\* (\p{Lu}\w+) \*/",
    r"(?m)^\s*(?:const|let|var) (\w+) = (.*);$",
    r"[a-z]+[A-Z][a-z]+[A-Z]\w{8,20}",
];

fn main() {
    let text = fs::read_to_string(env::args().nth(1).unwrap()).unwrap();
    for pattern in PATTERNS {
        let (mut matches, mut ends) = (0, 0u64);
        for groups in Regex::new(pattern).unwrap().captures_iter(&text) {
            matches += 1;
            ends += groups.iter().flatten().map(|group| group.end() as u64).sum::<u64>();
        }
        println!("{} {} {}", pattern, matches, ends);
    }
}
