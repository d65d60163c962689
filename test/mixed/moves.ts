// What a game does between carries. Each move is made on the world and on the model. `a` and `b` are random units.
import {
  AllowDisabled,
  bundle,
  ChildOf,
  Children,
  clone,
  connect,
  Disabled,
  disconnect,
  insertAll,
  related,
  removeAll,
  reorder,
} from 'hookwright';
import { Bag, Burning, Carries, Friend, Game, Health, Hit, Position, Thorns, Unit } from './game.js';
import * as naive from './model.js';

const MOST_UNITS = 30;

function toggle(type, key) {
  return ({ world, a }) => {
    a[key] = !a[key];
    if (a[key]) world.insert(a.handle, type);
    else world.remove(a.handle, type);
  };
}

function spawn({ world, model, random }) {
  const [team, points, x, y] = [random(3), random(6), random(8), random(8)];
  naive.spawn(model, world.spawn(Unit({ team }), Health({ points }), Position({ x, y })), { team, points, x, y });
}

const GROWING = {
  spawn,
  spawnBatch({ world, model, random }) {
    const parts = bundle(Unit({ team: 1 }), Health({ points: 3 }), Thorns, Bag);
    const fill = (slots, count) => {
      for (let k = 0; k < count; k++)
        naive.spawn(model, world.entityAt(slots[k]), { team: 1, points: 3, thorns: true, bag: [] });
    };
    world.spawnBatch(random(4), parts, { fill });
  },
  clone: ({ world, model, a }) =>
    naive.clone(model, a, clone(world, a.handle), (copy) => related(world, copy, Children)),
};

const OTHERS = {
  despawn({ world, model, a }) {
    world.commands.despawn(a.handle);
    world.flush();
    naive.despawn(model, a);
  },
  defect({ world, a, random }) {
    a.team = random(3);
    world.insert(a.handle, Unit({ team: a.team }));
  },
  heal({ world, a, random }) {
    a.points = random(9);
    world.set(a.handle, Health, { points: a.points });
  },
  walk({ world, a, random }) {
    a.x = world.columns(Position).x[world.slotOf(a.handle)] = random(8);
  },
  thorns: toggle(Thorns, 'thorns'),
  burn: toggle(Burning, 'burning'),
  disable: toggle(Disabled, 'disabled'),
  regrowThorns({ world, a }) {
    world.remove(a.handle, Thorns);
    world.insert(a.handle, Thorns);
    a.thorns = true;
  },
  burnChildren({ world, model }) {
    insertAll(world, world.query(Unit, ChildOf), Burning);
    for (const unit of model.units.values()) unit.burning ||= unit.parent !== undefined && !unit.disabled;
  },
  pruneAll({ world, model }) {
    removeAll(world, world.query(Burning, AllowDisabled), Thorns);
    for (const unit of model.units.values()) unit.thorns &&= !unit.burning;
  },
  pickUp({ world, a, random }) {
    const item = { kind: `item ${random(5)}`, runes: new Set([random(3)]) };
    world.insertIfNew(a.handle, Bag);
    world.get(a.handle, Bag).items.push(structuredClone(item));
    a.bag = [...(a.bag ?? []), item];
  },
  dropBag({ world, a }) {
    world.remove(a.handle, Bag);
    a.bag = undefined;
  },
  befriend({ world, a, b }) {
    world.insert(a.handle, Friend({ of: b.handle }));
    a.friend = b.id;
  },
  adopt({ world, model, a, b }) {
    if (naive.lineOf(model, b).includes(a)) return;
    world.insert(a.handle, ChildOf({ target: b.handle }));
    naive.link(model, a, b);
  },
  disown({ world, model, a }) {
    world.remove(a.handle, ChildOf);
    naive.unlink(model, a);
  },
  jumpTheQueue({ world, model, a }) {
    if (a.children.length < 2) return;
    a.children.unshift(a.children.pop());
    reorder(world, model.units.get(a.children[0]).handle, ChildOf, model.units.get(a.children[1]).handle);
  },
  connect({ world, model, a, b, random }) {
    const weight = 1 + random(9);
    connect(world, a.handle, Carries({ weight }), b.handle);
    naive.connect(model, a.id, weight, b.id);
  },
  disconnect({ world, model, random }) {
    const held = model.pairs[random(model.pairs.length)];
    if (!held) return;
    disconnect(world, model.units.get(held.source).handle, Carries, model.units.get(held.target).handle);
    naive.disconnect(model, (each) => each === held);
  },
  scope({ world, model, a }) {
    a.scope = model.state;
    world.insert(a.handle, Game.scoped(a.scope));
  },
  ask({ world, model, random }) {
    model.next = world.resource(Game).next = ['day', 'night'][random(2)];
  },
  hit({ world, model, a, random }) {
    model.unread.push(random(99));
    world.trigger(Hit({ damage: model.unread.at(-1) }), a.handle);
  },
  step({ app, heralds, model }) {
    app.step();
    naive.step(model, heralds);
  },
};

const MOVES = { ...GROWING, ...OTHERS };
const OFTEN = ['adopt', 'adopt', 'connect', 'connect', 'step'];

/** Makes a random move, and first tells `log` which. */
export function move(game, model, random, log) {
  const units = [...model.units.values()];
  const names = [...Object.keys(units.length < MOST_UNITS ? MOVES : OTHERS), ...OFTEN];
  const name = units.length < 3 ? 'spawn' : names[random(names.length)];
  const [a, b] = [units[random(units.length)], units[random(units.length)]];
  log(`${name}(${a?.id}, ${b?.id})`);
  MOVES[name]({ ...game, model, random, a, b });
}
