// A lesson in hooks: a map of cells that cannot go stale. (To find neighbours, use `hookwright/spatial`.)
// `Tile` is immutable, so it changes only by insert:
// onInsert sees every value arrive, and onReplace sees every value go, by overwrite, remove or despawn.
import { component, type DeferredWorld, type Entity, i16, resource, str, World } from 'hookwright';

const Grid = resource('Grid', () => new Map<number, Set<Entity>>());
const CELL_SIZE = 8;

function cellOf(x: number, y: number): number {
  return (Math.floor(x / CELL_SIZE) << 16) | (Math.floor(y / CELL_SIZE) & 0xffff);
}

const Name = component('Name', { text: str });
const Tile = component(
  'Tile',
  { x: i16, y: i16 },
  {
    immutable: true,
    onInsert(world, { entity, slot, columns: { x, y } }) {
      const grid = world.resource(Grid);
      const cell = cellOf(x[slot], y[slot]);
      grid.set(cell, (grid.get(cell) ?? new Set<Entity>()).add(entity));
    },
    onReplace(world, { entity, slot, columns: { x, y } }) {
      const grid = world.resource(Grid);
      const cell = cellOf(x[slot], y[slot]);
      const members = grid.get(cell);
      members?.delete(entity);
      if (members?.size === 0) grid.delete(cell);
    },
  },
);

function namesInCell(world: DeferredWorld, x: number, y: number): string[] {
  const members = world.resource(Grid).get(cellOf(x, y)) ?? [];
  return Array.from(members, (entity) => world.get(entity, Name).text);
}

const world = new World();
function report(step: string): void {
  const cells = world.resource(Grid).size;
  console.log(`${step}: camp [${namesInCell(world, 0, 0)}], forest [${namesInCell(world, 40, -3)}], ${cells} in use`);
}

const knight = world.spawn(Name({ text: 'knight' }), Tile({ x: 1, y: 2 }));
const archer = world.spawn(Name({ text: 'archer' }), Tile({ x: 7, y: 7 }));
const wolf = world.spawn(Name({ text: 'wolf' }), Tile({ x: 41, y: -5 }));
report('spawned');

world.insert(knight, Tile({ x: 44, y: -1 }));
report('the knight moves');

world.despawn(wolf);
report('the wolf dies');

world.remove(archer, Tile);
report('the archer leaves the map');
