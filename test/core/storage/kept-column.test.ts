// A long column goes back in one copy when nothing tells its rows apart. These are long enough, in each size of cell.
import assert from 'node:assert/strict';
import { Changed, component, f32, f64, i16, u8, World } from 'hookwright';
import { timeline } from 'hookwright/rollback';
import { test } from 'uvu';

const COUNT = 1000;

/** Restores slot 700, whose hook writes 9 to the rows in `written`. Slot `n` held `n % 7`. */
function restored(type, written: number[], isWatched = false) {
  const world = new World({ capacity: COUNT });
  const onAdd = (_, { columns, loading }) => {
    for (const slot of loading ? written : []) columns.value[slot] = 9;
  };
  const Cell = component('Cell', { value: type }, { onAdd });
  const { value } = world.columns(Cell);
  world.spawnBatch(COUNT, Cell, (slot) => Reflect.set(value, slot, slot % 7));
  const changed = isWatched ? world.query(Changed(Cell)) : null;
  const line = timeline(world, { frames: 2, components: [Cell] });
  line.checkpoint(0);
  world.despawn(world.entityAt(700));
  changed?.matches();
  line.restore(0);
  const wrong = Array.from({ length: COUNT }, (_, slot) => slot).filter((slot) => value[slot] !== slot % 7);
  return { wrong, changed };
}

for (const [name, type] of Object.entries({ u8, i16, f32, f64 })) {
  test(`what a hook writes to other rows of a long ${name} column is undone`, () => {
    assert.deepEqual(restored(type, [0, 699, 701, 999]).wrong, []);
  });

  test(`what it writes to its own ${name} row stands`, () => {
    assert.deepEqual(restored(type, [0, 699, 700, 701, 999]).wrong, [700]);
  });

  test(`a watcher hears of each ${name} row that is put back`, () => {
    const { wrong, changed } = restored(type, [3, 999], true);
    const { slots, count } = changed.matches();
    assert.deepEqual([wrong, Array.from({ length: count }, (_, k) => slots[k])], [[], [3, 700, 999]]);
  });
}

test.run();
