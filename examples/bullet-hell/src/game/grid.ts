import { component, draft, type Entity, f32, type HookContext, resource, system, u8 } from 'hookwright';
import { HALF_HEIGHT, HALF_WIDTH, Position } from './components.js';

const CELL = 10;
const COLUMNS = (2 * HALF_WIDTH) / CELL;
const ROWS = (2 * HALF_HEIGHT) / CELL;

/** Each cell holds the entities whose `Footprint` covers it. Only the hooks below write to it. */
export const Grid = resource('Grid', () => Array.from({ length: COLUMNS * ROWS }, () => new Set<Entity>()));

const bounds = { left: u8, right: u8, bottom: u8, top: u8 };

/**
 * The cells that a hitbox touches. Every way for it to come, change or go runs these two hooks, so no other code
 * thinks of the grid: not a turret that dies with its ship, nor a restart, nor a load.
 */
export const Footprint = component('Footprint', bounds, {
  immutable: true,
  onInsert(world, context) {
    for (const cell of cellsOf(context)) world.resource(Grid)[cell].add(context.entity);
  },
  onReplace(world, context) {
    for (const cell of cellsOf(context)) world.resource(Grid)[cell].delete(context.entity);
  },
});

/** What the player's shots can hit. */
export const Hitbox = component('Hitbox', { radius: f32 }, { requires: [Position, Footprint] });

export function cellAt(x: number, y: number): number {
  return rowAt(y) * COLUMNS + columnAt(x);
}

/** Gives a hitbox a new footprint when it has crossed the edge of a cell. */
export const trackFootprints = system('trackFootprints', (world) => {
  const bodies = world.query(Hitbox);
  const { x, y } = world.columns(Position);
  const { radius } = world.columns(Hitbox);
  const { left, right, bottom, top } = world.columns(Footprint);
  const next = draft(Footprint);

  const track = (entity: Entity, slot: number): void => {
    next.left = columnAt(x[slot] - radius[slot]);
    next.right = columnAt(x[slot] + radius[slot]);
    next.bottom = rowAt(y[slot] - radius[slot]);
    next.top = rowAt(y[slot] + radius[slot]);
    const sameColumns = next.left === left[slot] && next.right === right[slot];
    const sameRows = next.bottom === bottom[slot] && next.top === top[slot];
    if (!sameColumns || !sameRows) world.insert(entity, next);
  };
  return () => bodies.each(track);
});

function* cellsOf({ columns: { left, right, bottom, top }, slot }: HookContext<typeof bounds>): Generator<number> {
  for (let row = bottom[slot]; row <= top[slot]; row++) {
    for (let column = left[slot]; column <= right[slot]; column++) yield row * COLUMNS + column;
  }
}

function columnAt(x: number): number {
  return Math.max(0, Math.min(COLUMNS - 1, Math.floor((x + HALF_WIDTH) / CELL)));
}

function rowAt(y: number): number {
  return Math.max(0, Math.min(ROWS - 1, Math.floor((y + HALF_HEIGHT) / CELL)));
}
