//! The load of `npm run stress`, as bench/stress/frames.ts plays it. The checksum is -1 after a mismatch.

use crate::scenario::{Random, Workload, workload};
use crate::worlds::*;
use bevy_ecs::prelude::*;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// A hook is a plain function, and reaches a static sooner than a resource. Nothing is shared, so loads and stores do.
#[derive(Default)]
struct Ledger {
    serials: Vec<AtomicI32>,
    count: AtomicI32,
    surprises: AtomicI32,
}

static LEDGERS: OnceLock<Vec<Ledger>> = OnceLock::new();
static OBSERVED: AtomicI32 = AtomicI32::new(0);

fn add(counter: &AtomicI32, amount: i32) {
    counter.store(counter.load(Relaxed) + amount, Relaxed);
}

fn note(ledger: usize, entity: Entity, before: i32, after: i32, change: i32) {
    let ledger = &LEDGERS.get().unwrap()[ledger];
    let held = &ledger.serials[entity.index_u32() as usize];
    if held.load(Relaxed) != before {
        add(&ledger.surprises, 1);
    }
    held.store(after, Relaxed);
    add(&ledger.count, change);
}

fn track<const N: usize, const SPARSE: bool>(world: &mut World) {
    world
        .register_component_hooks::<Value<N, SPARSE>>()
        .on_add(|world, at| note(N, at.entity, 0, world.get::<Value<N, SPARSE>>(at.entity).unwrap().0, 1))
        .on_remove(|world, at| note(N, at.entity, world.get::<Value<N, SPARSE>>(at.entity).unwrap().0, 0, -1));
}

fn setting(load: &[&str], name: &str) -> usize {
    let text = load.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('=')).expect(name);
    text.parse().unwrap_or((text == "true") as usize)
}

pub fn stress<const SPARSE: bool>(load: &[&str]) -> Box<dyn Workload> {
    let mut world = busy_world();
    macro_rules! tracking {
        ($($n:literal)*) => {{
            $(track::<$n, SPARSE>(&mut world);)*
            frames::<SPARSE, _>(world, load, |_serial| ($(Of::<i32, $n, SPARSE>(_serial),)*))
        }};
    }
    match setting(load, "hooks") {
        0 => tracking!(),
        1 => tracking!(0),
        2 => tracking!(0 1),
        4 => tracking!(0 1 2 3),
        8 => tracking!(0 1 2 3 4 5 6 7),
        other => panic!("no bundle has {other} hooked components"),
    }
}

fn frames<const SPARSE: bool, Tracked: Bundle>(
    mut world: World,
    load: &[&str],
    tracked: impl Fn(i32) -> Tracked + 'static,
) -> Box<dyn Workload> {
    let [entities, churn, hooks, observers, deferred, seed] =
        ["entities", "churn", "hooks", "observers", "deferred", "seed"].map(|name| setting(load, name));
    let serials = || (0..2 * entities + 1024).map(|_| AtomicI32::new(0)).collect();
    LEDGERS.get_or_init(|| (0..hooks).map(|_| Ledger { serials: serials(), ..Ledger::default() }).collect());
    for _ in 0..observers {
        world.add_observer(|_: On<Add<Position<SPARSE>>>| add(&OBSERVED, 1));
        world.add_observer(|_: On<Remove<Position<SPARSE>>>| add(&OBSERVED, -1));
    }
    let mut serial = 0;
    let mut spawn = move |world: &mut World| {
        serial = serial % ((1 << 30) - 1) + 1;
        let parts = (body::<SPARSE>([serial as f32 * 0.5, 0.0, 0.5, 0.25]), tracked(serial));
        if deferred == 1 { world.commands().spawn(parts).id() } else { world.spawn(parts).id() }
    };
    let mut handles: Vec<Entity> = (0..entities).map(|_| spawn(&mut world)).collect();
    world.flush();
    let mut bodies = world.query_filtered::<(), (With<Position<SPARSE>>, With<Velocity<SPARSE>>)>();
    let mut random = Random(seed as u32);
    let step = move |(world, exact): &mut (World, bool)| {
        random.pick_to_front(&mut handles, churn);
        for &entity in &handles[..churn] {
            if deferred == 1 { world.commands().entity(entity).despawn() } else { _ = world.despawn(entity) }
        }
        handles[..churn].fill_with(|| spawn(world));
        world.flush();
        *exact &= bodies.iter(world).len() == entities;
    };
    workload((world, true), step, move |(_, exact)| {
        let ledgers = LEDGERS.get().unwrap();
        let agrees = |one: &Ledger| (one.count.load(Relaxed), one.surprises.load(Relaxed)) == (entities as i32, 0);
        let sum = ledgers.iter().flat_map(|ledger| &ledger.serials).map(|serial| serial.load(Relaxed) as f64).sum();
        let heard = OBSERVED.load(Relaxed) as usize == observers * entities;
        if *exact && heard && ledgers.iter().all(agrees) { sum } else { -1.0 }
    })
}
