import assert from 'node:assert/strict';
import { App, system, Update } from 'hookwright';
import { test } from 'uvu';
import { refused, seededRandom } from '../../support/worlds.js';

function scene() {
  const app = new App({ capacity: 8, memory: 'plain' });
  const ran = [];
  const make = (id, options) => system(`s${id}`, () => () => void ran.push(id), options);
  const order = () => {
    app.update(0);
    return ran.splice(0);
  };
  return { app, make, order };
}

/** The rule, written plainly. Null for a cycle. */
function expectedOrder(ids, precedes) {
  const placed = new Set();
  const place = (id, path) =>
    placed.has(id) ||
    (!path.includes(id) && ids.every((other) => !precedes(other, id) || place(other, [...path, id])) && placed.add(id));
  return ids.every((id) => place(id, [])) ? [...placed] : null;
}

test('random adds and removals give the order of the rule, and refuse exactly the cycles', () => {
  let cycles = 0;
  for (let seed = 1; seed <= 150; seed++) {
    const random = seededRandom(seed);
    const { app, make, order } = scene();
    const [systems, edges] = [[], new Set()];
    for (let id = 0; id < 24; id++) {
      const some = () => Array.from({ length: id === 0 ? 0 : random(3) }, () => random(id));
      const [before, after] = [some(), some()];
      for (const other of before) edges.add(`${id}<${other}`);
      for (const other of after) edges.add(`${other}<${id}`);
      systems.push(make(id, { before: before.map((k) => systems[k]), after: after.map((k) => systems[k]) }));
    }
    const precedes = (a, b) => edges.has(`${a}<${b}`);
    let present = [];
    for (let turn = 0; turn < 60; turn++) {
      const ids = [...new Set([random(24), random(24)])];
      const absent = ids.filter((id) => !present.includes(id));
      const add = () => app.addSystems(Update, ...absent.map((id) => systems[id]));
      if (random(4) === 0) {
        app.removeSystems(...ids.map((id) => systems[id]));
        present = present.filter((id) => !ids.includes(id));
      } else if (expectedOrder([...present, ...absent], precedes) === null) {
        refused(add, 'SYSTEM_CYCLE');
        cycles++;
      } else {
        add();
        present.push(...absent);
      }
      assert.deepEqual(order(), expectedOrder(present, precedes), `seed ${seed}`);
    }
  }
  assert.ok(cycles > 100);
});

const LENGTH = 20_000;
const ids = Array.from({ length: LENGTH }, (_, id) => id);

for (const [name, arrange] of [
  ['backwards', (chain) => chain.reverse()],
  ['every other one first', (chain) => [1, 0].flatMap((odd) => chain.filter((_, k) => k % 2 === odd).reverse())],
]) {
  test(`a chain of 20,000 added ${name} runs in order, and cannot be closed`, () => {
    const { app, make, order } = scene();
    const chain = [];
    for (const id of ids) chain.push(make(id, { after: chain.slice(-1) }));
    const closing = make('closing', { after: [chain.at(-1)], before: [chain[0]] });
    for (const one of arrange(chain)) app.addSystems(Update, one);
    const { message } = refused(() => app.addSystems(Update, closing), 'SYSTEM_CYCLE', /closing/);
    assert.ok(message.length < 400);
    assert.deepEqual(order(), ids);
  });
}

test('5,000 systems that each go between the last two keep their order, and cannot be turned round', () => {
  const { app, make, order } = scene();
  let [low, high] = [make(0), make(4999)];
  app.addSystems(Update, low, high);
  for (let k = 1; k < 2500; k++) {
    low = make(k, { after: [low], before: [high] });
    high = make(4999 - k, { after: [low], before: [high] });
    app.addSystems(Update, low, high);
    if (k % 500 === 0)
      refused(() => app.addSystems(Update, make(-1, { after: [high], before: [low] })), 'SYSTEM_CYCLE');
  }
  assert.deepEqual(order(), ids.slice(0, 5000));
});

test('a `before` or `after` that has been extended counts from the next change to the stage', () => {
  const { app, make, order } = scene();
  const [after, before] = [[], []];
  const [first, second, third] = [make(1, { after }), make(2, { before }), make(3)];
  app.addSystems(Update, first, second);
  assert.deepEqual(order(), [1, 2]);
  after.push(third);
  before.push(third);
  app.addSystems(Update, third);
  assert.deepEqual(order(), [2, 3, 1]);

  before.length = 0;
  after.push(first);
  app.addSystems(Update, make(4));
  refused(order, 'SYSTEM_CYCLE');
  after.pop();
  assert.deepEqual(order(), [3, 1, 2, 4]);
});

test.run();
