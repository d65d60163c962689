// A game with every kind of thing that a snapshot holds, and an index that its hooks keep.
import assert from 'node:assert/strict';
import {
  bool,
  ChildOf,
  Children,
  component,
  Disabled,
  entityRef,
  f32,
  f64,
  i8,
  i16,
  i32,
  ref,
  related,
  relationship,
  resource,
  str,
  u8,
  u16,
  u32,
  vec,
} from 'hookwright';
import { codec } from 'hookwright/snapshot';

/** Counts, so that a hook that fires twice shows. */
const Grid = resource('Grid', () => new Map());
const counting =
  (by) =>
  (world, { entity, slot, columns }) => {
    const grid = world.resource(Grid);
    const key = `${columns.cell[slot]} ${entity}`;
    grid.set(key, (grid.get(key) ?? 0) + by);
    if (grid.get(key) === 0) grid.delete(key);
  };

export const Cell = component(
  'Cell',
  { cell: u8 },
  { immutable: true, onInsert: counting(1), onReplace: counting(-1) },
);
export const Numbers = component('Numbers', { f32, f64, i8, u8, i16, u16, i32, u32, bool });
export const Vectors = component('Vectors', { floats: vec(f32, 3), shorts: vec(i16, 3) });
export const Label = component('Label', { text: str, data: ref() }, { requires: [Cell({ cell: 9 })] });
export const Aim = component('Aim', { at: entityRef });
export const [Likes, LikedBy] = relationship('Likes', 'LikedBy');
export const Motto = resource('Motto', () => '');

const asIs = { encode: (data) => data, decode: (data) => data };
export const components = [Cell, Numbers, Vectors, Label, Aim, Likes, ChildOf, Disabled];
export const options = { components, codecs: [codec(Label, 'data', asIs), codec(Motto, asIs)] };

export function assertGridExact(world) {
  const placed = everyone(world).filter((entity) => world.has(entity, Cell));
  assert.deepEqual(
    world.resource(Grid),
    new Map(placed.map((entity) => [`${world.get(entity, Cell).cell} ${entity}`, 1])),
  );
}

/** In slot order. */
export function everyone(world) {
  return Array.from({ length: world.capacity }, (_, slot) => world.entityAt(slot)).filter((entity) =>
    world.isAlive(entity),
  );
}

/** All that these entities hold, with each handle as its place among them, or -1. */
export function contents(world, entities) {
  const placeOf = (entity) => entities.indexOf(entity);
  return entities.map((entity) => {
    const held = {};
    for (const type of components.filter((one) => world.has(entity, one))) {
      const fields = Object.entries(world.get(entity, type));
      held[type.name] = Object.fromEntries(
        fields.map(([key, value]) => [key, type.schema[key] === entityRef ? placeOf(value) : value]),
      );
    }
    for (const backlink of [Children, LikedBy].filter((one) => world.has(entity, one))) {
      held[backlink.name] = related(world, entity, backlink).map(placeOf);
    }
    return held;
  });
}
