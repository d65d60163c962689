//! The battle of examples/army, from the opening that bench/suites/army.ts writes to a file.

mod grid;
mod parts;
mod systems;

use crate::scenario::Workload;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{MultiThreadedExecutor, ScheduleConfigs, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use {grid::Grid, parts::*, systems::*};

struct Army {
    world: World,
    frame: Schedule,
    one_by_one: Vec<Schedule>,
}

fn systems<const THREADS: bool>() -> [ScheduleConfigs<ScheduleSystem>; 8] {
    [
        muster.into_configs(),
        (fill::<Tank>, separate::<THREADS>).chain(),
        ((fill::<Red>, fill::<Blue>), (seek::<Red, Blue, THREADS>, seek::<Blue, Red, THREADS>)).chain(),
        steer::<THREADS>.into_configs(),
        aim::<THREADS>.into_configs(),
        fly.into_configs(),
        reinforce.into_configs(),
        (pose_hulls, pose_turrets, pose_shots).into_configs(),
    ]
}

fn deploy(world: &mut World, opening: &str) {
    let mut commands = world.commands();
    let (mut squads, mut tanks) = (vec![], vec![]);
    for line in opening.lines() {
        let (kind, numbers) = line.split_once(' ').unwrap();
        match (kind, &numbers.split(' ').map(|text| text.parse().unwrap()).collect::<Vec<f32>>()[..]) {
            ("field", &[width, depth]) => {
                commands.insert_resource(Depth(depth));
                commands.insert_resource(Grid::<Tank>::new(width, depth, ELBOW_ROOM));
                commands.insert_resource(Grid::<Red>::new(width, depth, RANGE));
                commands.insert_resource(Grid::<Blue>::new(width, depth, RANGE));
            }
            ("squad", &[side, lane, y, retreating]) => {
                let (at, retreating) = ([0.0, y], retreating > 0.0);
                let squad = Squad { side, lane, at, retreating, joined: SQUAD_SIZE, ..Default::default() };
                squads.push((commands.spawn(squad).id(), side));
            }
            ("tank", &[squad, rank, x, y, heading, health, reload]) => {
                let (squad, side) = squads[squad as usize];
                let tank = Tank { side, health, station: station(rank as u32), squad };
                tanks.push(enlist(&mut commands, tank, [x, y], heading, reload));
            }
            ("shot", &[x, y, vx, vy, fuse, victim]) => {
                commands.spawn((Position([x, y]), Shot { velocity: [vx, vy], fuse, victim: tanks[victim as usize] }));
            }
            _ => panic!("the opening has the line {line:?}"),
        }
    }
    world.flush();
}

/// `helpers` is the size of Bevy's task pool, beside the calling thread.
pub fn army(helpers: usize, opening: &str) -> Box<dyn Workload> {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(helpers).build());
    let mut world = World::new();
    register_hooks(&mut world);
    world.insert_resource(Tally::default());
    world.insert_resource(Instances::<0>::default());
    world.insert_resource(Instances::<1>::default());
    world.insert_resource(Instances::<2>::default());
    deploy(&mut world, &std::fs::read_to_string(opening).unwrap());
    let schedule = |systems: ScheduleConfigs<ScheduleSystem>| {
        let mut schedule = Schedule::default();
        match helpers {
            0 => schedule.set_executor(SingleThreadedExecutor::new()),
            _ => schedule.set_executor(MultiThreadedExecutor::new()),
        };
        schedule.add_systems(systems);
        schedule
    };
    let all = if helpers == 0 { systems::<false> } else { systems::<true> };
    let [muster, separate, target, steer, aim, fly, reinforce, pose] = all();
    let frame = schedule(((muster, separate, target).chain(), steer, aim, fly, reinforce, pose).chain());
    Box::new(Army { world, frame, one_by_one: all().map(schedule).into() })
}

fn digest(values: &[f32]) -> f64 {
    values.iter().zip(16..).map(|(&value, k)| value as f64 * k as f64 / 16.0).sum()
}

fn digests_of<const MESH: usize>(world: &World) -> impl Iterator<Item = f64> {
    let Instances(matrices, tints) = world.resource::<Instances<MESH>>();
    matrices.iter().zip(tints).map(|(matrix, &tint)| digest(matrix) + tint as f64)
}

impl Workload for Army {
    fn step(&mut self) {
        self.frame.run(&mut self.world);
    }

    fn checksum(&mut self) -> f64 {
        self.world.resource::<Tally>().fired as f64
    }

    fn trace(&mut self) -> Vec<f64> {
        let world = &mut self.world;
        self.one_by_one[0].run(world);
        self.one_by_one.rotate_left(1);
        let Tally { red, blue, fired, landed } = *world.resource();
        let mut all = vec![digest(&[red, blue, fired, landed].map(|count| count as f32))];
        for squad in world.query::<&Squad>().iter(world) {
            all.push(digest(&[squad.at[0], squad.at[1], squad.retreating.into(), squad.size as f32, squad.wait]));
        }
        for (turret, child_of) in world.query::<(&Turret, &ChildOf)>().iter(world) {
            all.push(digest(&[turret.angle, turret.reload, world.get::<Position>(child_of.parent()).unwrap().0[0]]));
        }
        for (at, hull, tank, push, target) in world.query::<(&Position, &Hull, &Tank, &Push, &Target)>().iter(world) {
            let has_target = target.0.is_some().into();
            all.push(digest(&[at.0[0], at.0[1], hull.sin, 10.0 * tank.health, push.0[0], push.0[1], has_target]));
        }
        for (at, shot) in world.query::<(&Position, &Shot)>().iter(world) {
            all.push(digest(&[at.0[0], at.0[1], 10.0 * shot.fuse]));
        }
        all.extend(digests_of::<0>(world).chain(digests_of::<1>(world)).chain(digests_of::<2>(world)));
        all
    }
}
