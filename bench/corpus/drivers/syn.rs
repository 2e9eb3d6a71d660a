//! Parses and reprints each Rust file of the directory argv[1], argv[2] times.
use quote::ToTokens;
use std::{env, fs};

fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(2166136261, |hash, byte| (hash ^ byte as u32).wrapping_mul(16777619))
}

fn main() {
    let args: Vec<String> = env::args().collect();
    let mut paths: Vec<_> = fs::read_dir(&args[1]).unwrap().map(|e| e.unwrap().path()).collect();
    paths.sort();
    for _ in 0..args[2].parse().unwrap() {
        for path in &paths {
            let tree = syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap();
            let printed = tree.to_token_stream().to_string();
            println!("{} {} {:08x}", path.display(), tree.items.len(), fnv1a(&printed));
        }
    }
}
