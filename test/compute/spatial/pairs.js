// Random searches of random grids, against a test of every entity. Plain JavaScript, since other hosts run it too.
import { component, f32, vec, World } from 'hookwright';
import { grid } from 'hookwright/spatial';
import { seeded } from '../simd/random-frames.js';

const Place = component('Place', { x: f32, y: f32, z: f32, flat: vec(f32, 2), at: vec(f32, 3) });
const Listed = component('Listed');
const Foe = component('Foe');
const FIELDS = [['x', 'y'], ['z', 'x', 'y'], 'flat', 'at'];
const ODD = [NaN, Infinity, -Infinity, 1e30, -1e30, -0, 3e8];

/** Gives what each search found, in order, and a description of each that was wrong. */
export function play(seed, memory, searches = 40) {
  const random = seeded(seed);
  const size = [0, 3, 4, 9, 60, 60, 400][seed % 7];
  const fields = random.pick(FIELDS);
  const dimensions = fields === 'at' || fields.length === 3 ? 3 : 2;
  const side = Math.sqrt(size) * random.pick([0.5, 2, 30]);
  const cell = random.pick([0.3, 1, 4]);
  // On a lattice, so that there are ties, and entities right on a bound.
  const coordinate = () =>
    random(50) === 0 ? random.pick(ODD) : Math.round((random(1000) / 1000 - 0.5) * side * 4) / 4;
  const anywhere = () => (random(8) === 0 ? [1, 1, 1] : [coordinate(), coordinate(), coordinate()]);
  const valuesAt = ([x, y, z]) => ({ x, y, z, flat: [x, y], at: [x, y, z] });

  const world = new World({ memory, capacity: size + 8 });
  const [members, foes] = [world.query(Place, Listed), world.query(Foe)];
  const cells = grid(members, Place, fields, { cell });
  const spawn = () => world.spawn(Place(valuesAt(anywhere())), ...[Listed, Foe].filter((_, i) => random(5) > 2 * i));
  const all = Array.from({ length: size }, spawn);
  const change = () => {
    const [k, how] = [random(size), random(4)];
    if (how === 0) {
      world.despawn(all[k]);
      all[k] = spawn();
    } else if (how === 1) world.remove(all[k], Listed);
    else world.set(all[k], Place, valuesAt(anywhere()));
  };
  const positionOf = (entity) => {
    const values = world.get(entity, Place);
    return typeof fields === 'string' ? [...values[fields]] : fields.map((name) => values[name]);
  };

  const [found, mismatches] = [[], []];
  for (let round = 0; round < 3; round++) {
    const search = cells.update();
    const sorted = [...members].map((entity) => ({ entity, at: positionOf(entity) }));
    for (let left = size > 0 ? round * 3 : 0; left > 0; left--) change();
    const present = sorted.filter(({ entity, at }) => at.every(Number.isFinite) && world.has(entity, Listed));
    for (let n = 0; n < searches; n++) {
      const point = (random(2) === 0 && random.pick(sorted)?.at) || anywhere().slice(0, dimensions).map(Math.fround);
      const radius = random.pick([0, 0.25, cell, cell, 2.5, 7.3 * cell, 40 * cell, 1e31, Infinity, -1, NaN]);
      const high = point.map((value) => Math.fround(value + random.pick([0, 1, 9, Infinity, -1])));
      const squareOf = ({ at }) => at.reduce((sum, value, axis) => sum + (value - point[axis]) ** 2, 0);
      const canSearch = radius >= 0 && point.every(Number.isFinite);
      const near = present.filter((each) => canSearch && squareOf(each) <= radius * radius);
      const closest = (some) => some.reduce((a, b) => (squareOf(b) < squareOf(a) ? b : a), some[0])?.entity ?? 0;
      const boxed = present.filter(({ at }) => at.every((value, axis) => value >= point[axis] && value <= high[axis]));
      const entitiesOf = ({ slots, count }) => Array.from({ length: count }, (_, k) => world.entityAt(slots[k]));
      const checks = {
        within: [entitiesOf(search.within(point, radius)), near.map(({ entity }) => entity)],
        inBox: [entitiesOf(search.inBox(point, high)), boxed.map(({ entity }) => entity)],
        nearest: [[search.nearest(point, radius)], [closest(near)]],
        among: [[search.nearest(point, radius, foes)], [closest(near.filter(({ entity }) => world.has(entity, Foe)))]],
      };
      for (const [name, [got, wanted]] of Object.entries(checks)) {
        found.push(got);
        if (`${[...got].sort()}` === `${wanted.sort()}`) continue;
        mismatches.push(`seed ${seed}: ${name} at ${point} and ${radius} or ${high} gave ${got} for ${wanted}`);
      }
    }
  }
  return { found, mismatches };
}
