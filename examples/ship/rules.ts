// A duel of two ships. Turrets are children of their ship: they pass damage up to it, and die with it.
// The whole state of the game is in components, so a saved world plays on to the same end.
import {
  type App,
  ChildOf,
  Children,
  component,
  type DeferredWorld,
  type Entity,
  entityRef,
  event,
  i32,
  onDespawn,
  related,
  resource,
  str,
  system,
  Update,
  u8,
  type World,
} from 'hookwright';

export const Name = component('Name', { text: str });
export const Hull = component('Hull', { points: i32 });
export const Armour = component('Armour', { points: i32 });
export const Turret = component('Turret', { target: entityRef, damage: i32, reload: u8, wait: u8 });
/** What a save must hold. */
export const components = [Name, Hull, Armour, Turret, ChildOf];

export const Damage = event('Damage', { amount: i32 }, { bubbles: ChildOf });
export const Log = resource('Log', (): string[] => []);

const fire = system('fire', (world) => {
  const turrets = world.query(Turret);
  const { target, damage, reload, wait } = world.columns(Turret);
  const fireOne = (_: Entity, slot: number): void => {
    if (++wait[slot] < reload[slot] || !world.isAlive(target[slot])) return;
    wait[slot] = 0;
    world.commands.trigger(Damage({ amount: damage[slot] }), target[slot]);
  };
  return () => turrets.each(fireOne);
});

/** The rules, as a plugin. */
export function duel(app: App): void {
  const log = (entity: Entity, news: string): void => {
    app.world.resource(Log).push(`${app.world.get(entity, Name).text} ${news}`);
  };

  // This hears every hop: first the turret that was hit, then its ship.
  app.world.observe(Damage, (world, hit) => {
    const { entity, data } = hit;
    if (world.has(entity, Armour)) {
      const { points } = world.get(entity, Armour);
      const absorbed = Math.min(points, data.amount);
      world.set(entity, Armour, { points: points - absorbed });
      if (absorbed > 0) log(entity, `absorbs ${absorbed}`);
      data.amount -= absorbed;
      if (data.amount === 0) hit.stopPropagation();
    } else if (world.has(entity, Hull)) {
      const points = world.get(entity, Hull).points - data.amount;
      world.set(entity, Hull, { points });
      log(entity, `takes ${data.amount}`);
      if (points <= 0) world.commands.despawn(entity);
    }
  });
  app.world.observe(onDespawn(Name), (_, { entity }) => log(entity, 'is destroyed'));
  app.addSystems(Update, fire);
}

function spawnShip(world: World, name: string, hull: number, armour: number): Entity[] {
  const ship = world.spawn(Name({ text: name }), Hull({ points: hull }));
  for (const side of ['bow', 'stern']) {
    world.spawn(Name({ text: `${name} ${side}` }), Armour({ points: armour }), ChildOf({ target: ship }));
  }
  return related(world, ship, Children);
}

/** Each turret aims at its opposite number. */
export function spawnFleets(world: World): void {
  const kestrel = spawnShip(world, 'Kestrel', 30, 10);
  const marauder = spawnShip(world, 'Marauder', 20, 5);
  for (let k = 0; k < kestrel.length; k++) {
    world.insert(kestrel[k], Turret({ target: marauder[k], damage: 8, reload: 3 + k }));
    world.insert(marauder[k], Turret({ target: kestrel[k], damage: 7, reload: 4 + k }));
  }
}

export function isOver(world: DeferredWorld): boolean {
  return world.query(Hull).count() < 2;
}
