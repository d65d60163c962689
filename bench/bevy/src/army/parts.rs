//! The rules and the components of examples/army.

use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};

pub const DT: f32 = 1.0 / 60.0;
pub const SQUAD_SIZE: u32 = 50;
pub const ELBOW_ROOM: f32 = 4.0;
pub const RANGE: f32 = 24.0;
pub const RELOAD: f32 = 0.5;
pub const SHOT_SPEED: f32 = 60.0;
const DAMAGE: f32 = 0.04;

#[derive(Resource)]
pub struct Depth(pub f32);
#[derive(Resource, Default)]
pub struct Tally {
    pub red: u32,
    pub blue: u32,
    pub fired: u32,
    pub landed: u32,
}
/// Matrices and tints: of hulls, turrets or shots.
#[derive(Resource, Default)]
pub struct Instances<const MESH: usize>(pub Vec<[f32; 16]>, pub Vec<f32>);

#[derive(Component, Default)]
pub struct Squad {
    pub side: f32,
    pub lane: f32,
    pub at: [f32; 2],
    pub retreating: bool,
    pub size: u32,
    pub joined: u32,
    pub wait: f32,
    pub strength: f32,
    pub engaged: u32,
}
#[derive(Component)]
pub struct Position(pub [f32; 2]);
#[derive(Component)]
pub struct Hull {
    pub heading: f32,
    pub cos: f32,
    pub sin: f32,
}
#[derive(Component, Default)]
pub struct Push(pub [f32; 2]);
#[derive(Component, Default)]
pub struct Target(pub Option<Entity>);
#[derive(Component)]
#[require(Push, Target)]
pub struct Tank {
    pub side: f32,
    pub health: f32,
    pub station: [f32; 2],
    pub squad: Entity,
}
#[derive(Component)]
pub struct Red;
#[derive(Component)]
pub struct Blue;
#[derive(Component)]
pub struct Turret {
    pub angle: f32,
    pub reload: f32,
    pub fires: bool,
}
#[derive(Component)]
pub struct Shot {
    pub velocity: [f32; 2],
    pub fuse: f32,
    pub victim: Entity,
}

pub fn register_hooks(world: &mut World) {
    let red = world.register_component_hooks::<Red>();
    red.on_add(|mut world, _| world.resource_mut::<Tally>().red += 1);
    red.on_remove(|mut world, _| world.resource_mut::<Tally>().red -= 1);
    let blue = world.register_component_hooks::<Blue>();
    blue.on_add(|mut world, _| world.resource_mut::<Tally>().blue += 1);
    blue.on_remove(|mut world, _| world.resource_mut::<Tally>().blue -= 1);
    let shot = world.register_component_hooks::<Shot>();
    shot.on_add(|mut world, _| world.resource_mut::<Tally>().fired += 1).on_despawn(land);
}

fn land(mut world: DeferredWorld, context: HookContext) {
    world.resource_mut::<Tally>().landed += 1;
    let victim = world.get::<Shot>(context.entity).unwrap().victim;
    let Some(mut tank) = world.get_mut::<Tank>(victim) else { return };
    let is_wrecked = tank.health > 0.0 && tank.health <= DAMAGE;
    tank.health -= DAMAGE;
    if is_wrecked {
        world.commands().entity(victim).despawn();
    }
}

pub fn station(rank: u32) -> [f32; 2] {
    [((rank % 10) as f32 - 4.5) * 3.2, ((rank % SQUAD_SIZE / 10) as f32 - 2.0) * 3.2]
}

pub fn enlist(commands: &mut Commands, tank: Tank, at: [f32; 2], heading: f32, reload: f32) -> Entity {
    let is_red = tank.side > 0.0;
    let parts = (Position(at), Hull { heading, cos: heading.cos(), sin: heading.sin() }, tank);
    let entity = if is_red { commands.spawn((parts, Red)).id() } else { commands.spawn((parts, Blue)).id() };
    commands.spawn((Turret { angle: 0.0, reload, fires: false }, ChildOf(entity)));
    entity
}
