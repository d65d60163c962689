//! A frame of examples/army. With `THREADS` the heavy loops are parallel ones.

use super::{grid::Grid, parts::*};
use bevy_ecs::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

macro_rules! for_each {
    ($query:ident, $visit:expr) => {
        if THREADS { $query.par_iter_mut().for_each($visit) } else { $query.iter_mut().for_each($visit) }
    };
}

fn wrap(angle: f32) -> f32 {
    if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle }
}

pub fn muster(mut squads: Query<&mut Squad>, tanks: Query<(&Tank, &Target)>, depth: Res<Depth>) {
    squads.iter_mut().for_each(|mut squad| (squad.size, squad.strength, squad.engaged) = (0, 0.0, 0));
    tanks.iter().for_each(|(tank, target)| {
        let squad = squads.get_mut(tank.squad).unwrap().into_inner();
        squad.size += 1;
        squad.strength += tank.health;
        squad.engaged += target.0.is_some() as u32;
    });
    squads.iter_mut().for_each(|mut squad| {
        let is_restored = squad.at[1] * squad.side <= -depth.0 && squad.strength > 0.95 * SQUAD_SIZE as f32;
        squad.retreating = squad.strength < 0.6 * SQUAD_SIZE as f32 || (squad.retreating && !is_restored);
        let pace = if squad.retreating { -1.0 } else { (squad.engaged as f32 <= squad.size as f32 * 0.6).into() };
        let y = (squad.at[1] + squad.side * pace * 8.0 * DT).clamp(-depth.0, depth.0);
        squad.at = [squad.lane + 14.0 * (y * 0.025 + squad.lane).sin(), y];
    });
}

pub fn fill<Member: Component>(mut grid: ResMut<Grid<Member>>, members: Query<(Entity, &Position), With<Member>>) {
    grid.fill(members.iter().map(|(entity, at)| (entity, at.0)));
}

pub fn separate<const THREADS: bool>(grid: Res<Grid<Tank>>, mut tanks: Query<(&Position, &mut Push)>) {
    for_each!(tanks, |(&Position([x, y]), mut push)| {
        let mut sum = [0.0; 2];
        for run in grid.around([x, y]) {
            for other in &grid.points[run] {
                let (dx, dy) = (other[0] - x, other[1] - y);
                let weight = ((dx * dx + dy * dy) * (1.0 / (ELBOW_ROOM * ELBOW_ROOM)) - 1.0).min(0.0);
                sum = [sum[0] + dx * weight, sum[1] + dy * weight];
            }
        }
        push.0 = sum;
    });
}

pub fn seek<Own: Component, Other: Component, const THREADS: bool>(
    grid: Res<Grid<Other>>,
    mut tanks: Query<(&Position, &mut Target), With<Own>>,
) {
    for_each!(tanks, |(&Position([x, y]), mut target)| {
        let (mut least, mut nearest) = (RANGE * RANGE, None);
        for run in grid.around([x, y]) {
            for (other, entity) in grid.points[run.clone()].iter().zip(&grid.entities[run]) {
                let (dx, dy) = (other[0] - x, other[1] - y);
                if dx * dx + dy * dy <= least {
                    (least, nearest) = (dx * dx + dy * dy, Some(entity));
                }
            }
        }
        target.0 = nearest.copied();
    });
}

pub fn steer<const THREADS: bool>(
    mut tanks: Query<(&mut Position, &mut Hull, &mut Tank, &Push)>,
    squads: Query<&Squad>,
) {
    for_each!(tanks, |(mut at, mut hull, mut tank, push)| {
        let squad = squads.get(tank.squad).unwrap();
        let (dx, dy) = (squad.at[0] + tank.station[0] - at.0[0], squad.at[1] + tank.station[1] - at.0[1]);
        let eagerness = ((dx * dx + dy * dy) * 0.05).min(1.0);
        let off = wrap(dy.atan2(dx) - hull.heading);
        let heading = wrap(hull.heading + off.clamp(-2.5 * DT, 2.5 * DT) * eagerness);
        let (sin, cos) = heading.sin_cos();
        *hull = Hull { heading, cos, sin };
        let speed = (1.0 - off.abs() / 2.0).max(0.0) * eagerness * 12.0;
        at.0 = [at.0[0] + (cos * speed + push.0[0] * 2.5) * DT, at.0[1] + (sin * speed + push.0[1] * 2.5) * DT];
        if squad.retreating {
            tank.health = (tank.health + 0.05 * DT).min(1.0);
        }
    });
}

pub fn aim<const THREADS: bool>(
    mut turrets: Query<(&mut Turret, &ChildOf)>,
    tanks: Query<(&Position, &Hull, &Target)>,
    mut commands: Commands,
) {
    let offset_to = |enemy: Entity, from: &Position| {
        let to = tanks.get(enemy).unwrap().0;
        (to.0[0] - from.0[0], to.0[1] - from.0[1])
    };
    for_each!(turrets, |(turret, child_of)| {
        let (turret, (at, hull, target)) = (turret.into_inner(), tanks.get(child_of.parent()).unwrap());
        let wanted = target.0.map(|enemy| offset_to(enemy, at)).map_or(0.0, |(dx, dy)| dy.atan2(dx) - hull.heading);
        let off = wrap(wanted - turret.angle);
        turret.angle = wrap(turret.angle + off.clamp(-4.0 * DT, 4.0 * DT));
        turret.fires = target.0.is_some() && turret.reload <= DT && off.abs() < 0.1;
        turret.reload = if turret.fires { RELOAD } else { (turret.reload - DT).max(0.0) };
    });
    let shots = turrets.iter().filter(|(turret, _)| turret.fires).map(|(_, child_of)| {
        let (at, _, target) = tanks.get(child_of.parent()).unwrap();
        let victim = target.0.unwrap();
        let (dx, dy) = offset_to(victim, at);
        let fuse = (dx * dx + dy * dy).sqrt() / SHOT_SPEED + 1e-4;
        (Position(at.0), Shot { velocity: [dx / fuse, dy / fuse], fuse, victim })
    });
    commands.spawn_batch(shots.collect::<Vec<_>>());
}

pub fn fly(mut shots: Query<(Entity, &mut Position, &mut Shot)>, mut commands: Commands) {
    shots.iter_mut().for_each(|(entity, mut at, mut shot)| {
        at.0 = [at.0[0] + shot.velocity[0] * DT, at.0[1] + shot.velocity[1] * DT];
        shot.fuse -= DT;
        if shot.fuse <= 0.0 {
            commands.entity(entity).despawn();
        }
    });
}

pub fn reinforce(mut squads: Query<(Entity, &mut Squad)>, mut commands: Commands) {
    for (entity, mut squad) in &mut squads {
        squad.wait -= DT;
        if squad.retreating && squad.size < SQUAD_SIZE && squad.wait <= 0.0 {
            let tank = Tank { side: squad.side, health: 1.0, station: station(squad.joined), squad: entity };
            (squad.wait, squad.joined) = (0.75, squad.joined + 1);
            let at = [squad.at[0] + tank.station[0], squad.at[1] - squad.side * 25.0];
            enlist(&mut commands, tank, at, squad.side * FRAC_PI_2, RELOAD);
        }
    }
}

impl<const MESH: usize> Instances<MESH> {
    /// Each pose is a cosine, a sine, a place and a tint.
    fn fill(&mut self, poses: impl Iterator<Item = (f32, f32, [f32; 3], f32)>) {
        self.0.clear();
        self.1.clear();
        poses.for_each(|(cos, sin, [x, y, z], tint)| {
            self.0.push([cos, sin, 0.0, 0.0, -sin, cos, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, y, z, 1.0]);
            self.1.push(tint);
        });
    }
}

pub fn pose_hulls(tanks: Query<(&Position, &Hull, &Tank)>, mut out: ResMut<Instances<0>>) {
    out.fill(
        tanks
            .iter()
            .map(|(at, hull, tank)| (hull.cos, hull.sin, [at.0[0], at.0[1], 0.0], tank.side * (0.3 + tank.health))),
    );
}

pub fn pose_turrets(
    turrets: Query<(&Turret, &ChildOf)>,
    tanks: Query<(&Position, &Hull, &Tank)>,
    mut out: ResMut<Instances<1>>,
) {
    out.fill(turrets.iter().map(|(turret, child_of)| {
        let (at, hull, tank) = tanks.get(child_of.parent()).unwrap();
        let (sin, cos) = (hull.heading + turret.angle).sin_cos();
        (cos, sin, [at.0[0] - 0.2 * hull.cos, at.0[1] - 0.2 * hull.sin, 0.7], tank.side * (0.3 + tank.health))
    }));
}

pub fn pose_shots(shots: Query<(&Position, &Shot)>, mut out: ResMut<Instances<2>>) {
    out.fill(shots.iter().map(|(at, shot)| {
        (shot.velocity[0] / SHOT_SPEED, shot.velocity[1] / SHOT_SPEED, [at.0[0], at.0[1], 1.0], shot.fuse)
    }));
}
