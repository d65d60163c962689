// What a client should see, worked out from the server's world with neither the sender nor the game's fog.
import { type Component, componentsOf, type Entity, entityToNumber, NO_ENTITY, type World } from 'hookwright';
import { Owned } from 'hookwright/replication';
import { Eye } from '../../../examples/arena/src/game/components.js';
import {
  Bolt,
  Flies,
  FlownBy,
  Position,
  REPLICATED,
  Rock,
  SECRET,
} from '../../../examples/arena/src/shared/protocol.js';
import { SIGHT } from '../../../examples/arena/src/shared/rules.js';

/** By the server's handle, and then by `Component` or `Component.field`. */
export type View = Record<number, Record<string, unknown>>;

/** The message by which a client asks for its view, and the one that brings it, just after a packet. */
export const VIEW = 'view';

/** Half a step of each quantized field, and a little for the rounding to f32. */
const TOLERANCES: Record<string, number> = { Position: 1 / 32 + 1e-4, Heading: 1 / 128 + 1e-6 };

function entitiesOf(world: World): Entity[] {
  const all: Entity[] = [];
  for (let slot = 0; all.length < world.entityCount; slot++) {
    if (world.entityAt(slot) !== NO_ENTITY) all.push(world.entityAt(slot));
  }
  return all;
}

function rowOf(world: World, entity: Entity, components: Component[], remoteOf: (one: Entity) => Entity): View[0] {
  const row: View[0] = {};
  for (const component of components) {
    row[component.name] = true;
    for (const [field, value] of Object.entries(world.get(entity, component))) {
      row[`${component.name}.${field}`] = ['target', 'shooter'].includes(field) ? remoteOf(value as Entity) : value;
    }
  }
  return row;
}

function ownerOf(world: World, entity: Entity): Entity {
  if (world.has(entity, Bolt)) return world.get(entity, Bolt).shooter;
  return world.has(entity, FlownBy) ? world.get(entity, FlownBy).target : entity;
}

export function expectedView(world: World, player: Entity): View {
  const eye = world.get(player, Eye);
  const view: View = {};
  for (const entity of entitiesOf(world)) {
    if (world.has(entity, Position) && !world.has(entity, Rock)) {
      const { x, y } = world.get(entity, Position);
      if ((x - eye.x) ** 2 + (y - eye.y) ** 2 > SIGHT ** 2) continue;
    }
    const isOwn = ownerOf(world, entity) === player;
    const held = REPLICATED.filter(
      (one) => world.has(entity, one) && (isOwn || !(SECRET as Component[]).includes(one)),
    );
    view[entityToNumber(entity)] = rowOf(world, entity, held, (one) => (world.isAlive(one) ? one : NO_ENTITY));
  }
  return view;
}

/** Every entity and component of a client's world, but for the backlink and the tag that the client keeps itself. */
export function actualView(world: World, remoteOf: (local: Entity) => Entity): View {
  const rows = entitiesOf(world).map((entity) => {
    const held = componentsOf(world, entity).filter((one) => one !== Flies && one !== Owned);
    return [entityToNumber(remoteOf(entity)), rowOf(world, entity, held, remoteOf)];
  });
  return Object.fromEntries(rows);
}

export function differencesOf(expected: View, actual: View): string[] {
  const found: string[] = [];
  for (const handle of Object.keys({ ...expected, ...actual }).map(Number)) {
    if (!actual[handle]) found.push(`entity ${handle} is missing`);
    else if (!expected[handle]) found.push(`entity ${handle} should not be there`);
    else {
      for (const key of Object.keys({ ...expected[handle], ...actual[handle] })) {
        const [wanted, got] = [expected[handle][key], actual[handle][key]];
        if (wanted === got || Math.abs(Number(wanted) - Number(got)) <= TOLERANCES[key.split('.')[0]]) continue;
        found.push(`${key} of entity ${handle} is ${JSON.stringify(got)}, and should be ${JSON.stringify(wanted)}`);
      }
    }
  }
  return found;
}
