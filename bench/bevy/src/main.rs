//! One workload of the benchmark on bevy_ecs: `bevy-peer STORAGE WORKLOAD ARGUMENTS...`, named as in bench/scenarios.
//! It answers each line of its input with a line of numbers, as bench/harness/remote.ts describes.

mod army;
mod batches;
mod iteration;
mod scenario;
mod stress;
mod structure;
mod worlds;

use scenario::Workload;
use std::time::Instant;

/// `SPARSE` is the storage of the components that come and go.
fn build<const SPARSE: bool>(call: &[&str]) -> Box<dyn Workload> {
    let number = |text: &str| text.parse::<usize>().expect("a count");
    match *call {
        ["army", helpers, opening] => army::army(number(helpers), opening),
        ["move", count, churned] => iteration::movement(number(count), churned == "true"),
        ["entityCycle"] => structure::entity_cycle::<SPARSE>(),
        ["addRemove", watchers] => structure::add_remove::<SPARSE>(number(watchers)),
        ["hooksCycle"] => structure::hooks_cycle::<SPARSE>(),
        ["spawnDespawn", count] => structure::spawn_despawn::<SPARSE>(number(count)),
        ["batch", setting] => batches::batch::<SPARSE>(setting),
        ["stress", ref load @ ..] => stress::stress::<SPARSE>(load),
        ["tagAll"] => batches::tag_all::<SPARSE>(),
        _ => panic!("no workload is called {call:?}"),
    }
}

/// The nanoseconds that each run of `steps` steps took, over `ms` milliseconds.
fn sample(workload: &mut dyn Workload, steps: usize, ms: f64) -> Vec<f64> {
    let began = Instant::now();
    let mut samples = Vec::new();
    while samples.is_empty() || began.elapsed().as_secs_f64() * 1e3 < ms {
        let before = Instant::now();
        (0..steps).for_each(|_| workload.step());
        samples.push(before.elapsed().as_nanos() as f64);
    }
    samples
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut workload = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["table", call @ ..] => build::<false>(call),
        ["sparse-set", call @ ..] => build::<true>(call),
        _ => panic!("the first argument is table or sparse-set"),
    };
    for line in std::io::stdin().lines() {
        let answer = match line.unwrap().split(' ').collect::<Vec<_>>()[..] {
            ["checksum"] => vec![workload.checksum()],
            ["trace"] => workload.trace(),
            ["sample", steps, ms] => sample(&mut *workload, steps.parse().unwrap(), ms.parse().unwrap()),
            ref other => panic!("unknown request {other:?}"),
        };
        println!("{answer:?}");
    }
}
