//! The data of bench/scenarios, which the checksums hold equal to the TypeScript.

pub trait Workload {
    fn step(&mut self);
    fn checksum(&mut self) -> f64;
    fn trace(&mut self) -> Vec<f64> {
        Vec::new()
    }
}

struct Closures<State, Step, Checksum>(State, Step, Checksum);

impl<State, Step: FnMut(&mut State), Checksum: FnMut(&mut State) -> f64> Workload for Closures<State, Step, Checksum> {
    fn step(&mut self) {
        self.1(&mut self.0)
    }
    fn checksum(&mut self) -> f64 {
        self.2(&mut self.0)
    }
}

pub fn workload<State: 'static>(
    state: State,
    step: impl FnMut(&mut State) + 'static,
    checksum: impl FnMut(&mut State) -> f64 + 'static,
) -> Box<dyn Workload> {
    Box::new(Closures(state, step, checksum))
}

pub const DT: f32 = 1.0 / 64.0;

pub fn start_value(entity: usize, kind: usize) -> i32 {
    (entity % 100 + 7 * kind + 1) as i32
}

pub fn weighted(totals: &[f64]) -> f64 {
    totals.iter().zip(1..).map(|(total, k)| total * k as f64).sum()
}

/// x, y, vx and vy.
pub fn nth_body(n: usize) -> [f32; 4] {
    [(n % 1000) as f32 / 4.0, (n % 333) as f32 / 2.0, (n % 7 + 1) as f32 / 4.0, ((n % 5) as f32 - 2.5) / 2.0]
}

pub struct Random(pub u32);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e3779b9);
        let bits = (self.0 ^ (self.0 >> 16)).wrapping_mul(0x85ebca6b);
        let bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2ae35);
        ((bits ^ (bits >> 16)) >> 2) as usize % limit
    }

    pub fn pick_to_front<T>(&mut self, items: &mut [T], count: usize) {
        for k in 0..count {
            items.swap(k, k + self.below(items.len() - k));
        }
    }
}
