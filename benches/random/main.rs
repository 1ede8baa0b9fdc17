//! `cargo bench --bench random [-- SEED [PROBLEMS [SECONDS]]]` draws problems of every sort. It holds each
//! count against the forced engines, and the explanation of some question against asking it. A
//! problem that fails is saved with its arguments.

#[path = "../../tests/support/boards.rs"]
#[allow(dead_code)]
mod boards;
mod draw;
mod explanations;
mod rivals;

use rand::{SeedableRng, rngs::ChaCha8Rng};

fn main() {
    let numbers = Vec::from_iter(std::env::args().filter_map(|word| word.parse::<f64>().ok()));
    let [seed, problems, limit] =
        std::array::from_fn(|index| numbers.get(index).copied().unwrap_or([1.0, 500.0, 2.0][index]));
    let (mut rivals, mut explanations) = (rivals::Results::default(), explanations::Results::default());
    let mut rng = ChaCha8Rng::seed_from_u64(seed as u64);
    for index in 0..problems as usize {
        let (name, problem) = (format!("{seed}-{index}"), draw::problem(&mut rng));
        rivals.add(&name, &problem, limit);
        explanations.add(&name, &problem, limit, &mut rng);
    }
    rivals.print();
    explanations.print();
}
