import assert from 'node:assert/strict';
import { App, component, FixedUpdate, f32, NO_ENTITY, str, system, Update, World } from 'hookwright';
import { inspect, trace } from 'hookwright/debug';
import { test } from 'uvu';
import { FakePage } from './fake-page.js';

const Position = component('Position', { x: f32 });
const Tag = component('Tag');

// The test owns the timers and the clock.
const timers = new Set<() => void>();
let now = 0;
Object.assign(globalThis, {
  setInterval: (run: () => void) => timers.add(run) && run,
  clearInterval: (run: () => void) => timers.delete(run),
});
performance.now = () => now;
test.before.each(() => timers.clear());

function tick() {
  for (const run of timers) run();
}

function open(world: World) {
  const { body } = new FakePage();
  const inspector = inspect(world, { parent: body as never });
  const rows = (list: string) => body.find(list).children.map((row) => row.children.map((cell) => cell.textContent));
  const text = (tag: string) => body.find(tag).textContent;
  return { body, inspector, rows, text };
}

test('it counts each component, and keeps up', () => {
  const world = new World({ capacity: 5000 });
  world.spawnBatch(2000, Position);
  const { body, rows, text } = open(world);
  assert.deepEqual(rows('components'), [['Position', '2,000']]);
  world.spawnBatch(500, Tag);
  tick();
  assert.equal(text('summary'), '2,500 of 5,000 entities');
  assert.deepEqual(rows('components')[1], ['Tag', '500']);
  assert.equal(body.find('components').children[1].properties.get('--share'), '25%');
});

test('a row keeps its place when another component comes into use', () => {
  const world = new World();
  world.query(Position);
  world.spawn(Tag);
  const { rows } = open(world);
  world.spawn(Position);
  tick();
  assert.deepEqual(rows('components').flat(), ['Tag', '1', 'Position', '1']);
});

test("a system's time is per frame, and includes its commands but not the time between frames", () => {
  const spend = (milliseconds: number) => () => {
    now += milliseconds;
  };
  const app = new App().addSystems(
    Update,
    system('queue', (world) => () => {
      spend(1)();
      world.spawn(Tag);
      world.commands.run(spend(2));
      world.commands.run(spend(2));
    }),
    system('plain', () => spend(0.5)),
  );
  app.update(0);
  const { rows } = open(app.world);
  for (let frame = 0; frame < 3; frame++) {
    app.update(0);
    app.world.commands.run(spend(100));
    app.world.flush();
  }
  const expected = [
    ['queue', '5.00', '5.00'],
    ['plain', '0.50', '0.50'],
  ];
  tick();
  assert.deepEqual(rows('systems'), expected);
  tick();
  assert.deepEqual(rows('systems'), expected, 'a pause keeps the last reading');
  app.update(0);
  tick();
  assert.deepEqual(rows('systems'), expected);
});

test('a system that steps the game by hand is not charged for the systems that it runs', () => {
  const spend = (milliseconds: number) => {
    now += milliseconds;
  };
  const app = new App();
  app.timeScale = 0;
  const inner = system('inner', (world) => () => [spend(2), world.commands.run(() => spend(1))]);
  const outer = system('outer', () => () => [spend(0.25), app.step(), app.step(), spend(0.25)]);
  const { rows } = open(app.addSystems(FixedUpdate, inner).addSystems(Update, outer).world);
  app.update(0);
  tick();
  assert.equal(rows('systems').join(' '), 'inner,6.00,6.00 outer,0.50,0.50');
});

test('a selected entity shows its values and its causes, however busy the world', () => {
  const world = new World();
  const { inspector, rows, text } = open(world);
  const entity = world.spawn(Position({ x: 2 }));
  inspector.select(entity);
  assert.deepEqual(rows('values'), [['Position', 'x: 2']]);
  world.despawn(entity);
  for (let i = 0; i < 11_000; i++) world.spawn(Tag);
  tick();
  assert.equal(text('p'), `Entity #${entity} is dead`);
  assert.deepEqual(rows('values'), []);
  assert.equal(text('pre'), `world.spawn(Position) #${entity}\nworld.despawn #${entity}`);
  inspector.select(NO_ENTITY);
  assert.deepEqual([text('p'), text('pre')], ['Nothing is selected', 'none']);
});

test('repeats fold into their latest, so they leave room for what is rare', () => {
  const app = new App();
  const { world } = app;
  const { inspector, text } = open(world);
  const entity = world.spawn(Tag);
  const move = system('move', () => () => world.insert(entity, Position));
  const tag = system('tag', () => () => world.commands.insert(entity, Tag));
  app.addSystems(Update, move, tag);
  for (let frame = 0; frame < 6000; frame++) app.update(0);
  world.insert(entity, Position);
  inspector.select(entity);
  assert.deepEqual(text('pre').split('\n'), [
    `world.spawn(Tag) #${entity}`,
    'frame 6000: system move',
    `└─ world.insert(Position) #${entity} ×6,000`,
    'frame 6000: system tag',
    `└─ commands.insert(Tag) #${entity} ×6,000`,
    `world.insert(Position) #${entity}`,
  ]);
});

test('it keeps the last 20 kinds of record, and a call that threw is its own kind', () => {
  const world = new World();
  const { inspector, text } = open(world);
  const entity = world.spawn();
  for (let k = 0; k < 30; k++) world.insert(entity, component(`C${k}`));
  world.insert(entity, Tag);
  world.despawn(entity);
  assert.throws(() => world.insert(entity, Tag));
  inspector.select(entity);
  const lines = text('pre').split('\n');
  assert.deepEqual(
    [lines.length, lines[0], lines[17], lines[19]],
    [20, ...['C13', 'Tag'].map((name) => `world.insert(${name}) #${entity}`), `${lines[17]} (threw DEAD_ENTITY)`],
  );
});

test("a busy world does not crowd out a living entity's past before it is selected", () => {
  const world = new World();
  const older = world.spawn();
  const { inspector, text } = open(world);
  const churn = () => {
    for (let i = 0; i < 6000; i++) world.despawn(world.spawn(Tag));
  };
  const causesOf = (entity) => {
    inspector.select(entity);
    return text('pre');
  };
  const [gone, quiet] = [world.spawn(Tag), world.spawn(Position)];
  churn();
  world.despawn(gone);
  const heir = world.spawn(Position, Tag);
  churn();
  for (let visit = 0; visit < 2; visit++) {
    assert.equal(causesOf(quiet), `world.spawn(Position) #${quiet}`);
    assert.equal(causesOf(heir), `world.spawn(Position, Tag) #${heir}`);
    assert.equal(causesOf(older), 'Nothing recorded since the inspector opened');
    churn();
  }
});

test('a batch is among the causes of the selected entity only if it changed it', () => {
  const world = new World();
  const { inspector, text } = open(world);
  const entity = world.spawn(Tag);
  inspector.select(entity);
  world.spawnBatch(3, Position);
  world.despawnAll(world.query(Position));
  world.despawnAll();
  tick();
  assert.equal(text('pre'), `world.spawn(Tag) #${entity}\nworld.despawnAll`);
});

test('clicks on a component go round its entities, and a handle can be typed', () => {
  const world = new World();
  const [first, other, second] = [world.spawn(Tag), world.spawn(Position), world.spawn(Tag)];
  world.remove(other, Position);
  const { body, text } = open(world);
  const input = body.find('input');
  const click = (row: number) => {
    body.find('components').children[row].listeners.get('click')?.({});
    return input.value;
  };
  assert.deepEqual([click(0), click(0), click(0), click(1)], [`#${first}`, `#${second}`, `#${first}`, '']);
  const type = (value: string) => {
    input.value = value;
    input.listeners.get('input')?.({});
    return text('p');
  };
  assert.equal(type(` #${other} `), `Entity #${other} in slot 1`);
  const beyond = 2 ** 32 + Number(other);
  assert.equal(type(`${beyond}`), `Entity #${beyond} does not exist in this world`);
  assert.equal(type(' '), 'Nothing is selected');
});

test("typing a component's name finds an entity that has it, and clicks go on from there", () => {
  const world = new World();
  const [Turret, Shot, Gone] = ['Turret', 'TurretShot', 'OldTurret'].map((name) => component(name));
  world.despawn(world.spawn(Gone, Tag));
  const [shot, first, second] = [world.spawn(Shot), world.spawn(Turret), world.spawn(Turret)];
  const { body, inspector, rows, text } = open(world);
  const input = body.find('input');
  const type = (value: string) => {
    input.value = value;
    input.listeners.get('input')?.({});
    return text('p');
  };
  assert.equal(type('turret '), `Entity #${first} in slot 1`);
  assert.deepEqual(rows('components').flat(), ['Turret', '2', 'TurretShot', '1', 'OldTurret', '0']);
  body.find('components').children[0].listeners.get('click')?.({});
  assert.deepEqual([text('p'), input.value], [`Entity #${second} in slot 2`, 'turret ']);
  assert.equal(type('SHOT'), `Entity #${shot} in slot 0`);
  assert.deepEqual([type('old'), type('ship')], ['No entity has OldTurret', 'No component has "ship" in its name']);
  inspector.select(first);
  assert.equal(rows('components').length, 4);
});

test("a pause keeps the systems' means and peaks, by which they sort", () => {
  let [isPaused, frame] = [false, 0];
  const spend = (name, cost, options?) =>
    system(
      name,
      () => () => {
        now += cost();
      },
      options,
    );
  const app = new App()
    .addSystems(
      FixedUpdate,
      spend('physics', () => (frame === 3 ? 9 : 1)),
    )
    .addSystems(
      Update,
      spend('draw', () => 0.5),
      spend('think', () => 3, { runIf: () => !isPaused }),
    );
  const { body, rows } = open(app.world);
  const play = (frames: number) => {
    for (let left = frames; left > 0; left--, frame++) app.update(1 / 60 + 1e-9);
    tick();
    return rows('systems').join(' ');
  };
  const figures = 'think,3.00,3.00 physics,2.00,9.00 draw,0.50,0.50';
  assert.equal(play(8), figures);
  [isPaused, app.timeScale] = [true, 0];
  assert.equal(play(400), figures);
  assert.deepEqual(
    body.find('systems').children.map(({ className }) => className),
    ['row idle', 'row idle', 'row'],
  );
  const namesBy = (column: number) => {
    body.find('headings').children[column].listeners.get('click')?.({});
    return rows('systems')
      .map(([name]) => name)
      .join(' ');
  };
  assert.deepEqual([0, 2, 1].map(namesBy), ['physics draw think', 'physics think draw', 'think physics draw']);
  app.timeScale = 1;
  assert.match(play(300), /physics,1.00,1.00/);
});

test('names and strings are text, and nothing needs an inline style', () => {
  const markup = '<img src=x onerror=alert(1)>';
  const Odd = component(markup, { name: str });
  const app = new App().addSystems(
    Update,
    system(markup, () => () => {}),
  );
  const { body, inspector, rows, text } = open(app.world);
  const entity = app.world.spawn(Odd({ name: markup }));
  app.update(0);
  inspector.select(entity);
  tick();
  assert.deepEqual(rows('values'), [[markup, `name: "${markup}"`]]);
  assert.deepEqual([rows('components')[0][0], rows('systems')[0][0]], [markup, markup]);
  assert.equal(text('pre'), `world.spawn(${markup}) #${entity}`);
  assert.ok(body.descendants().every(({ tag, attributes }) => tag !== 'style' && !attributes.has('style')));
});

test('it runs beside a trace, and closing it leaves nothing behind', () => {
  const world = new World();
  const { body, inspector, text } = open(world);
  const log = trace(world);
  const entity = world.spawn();
  inspector.select(entity);
  assert.equal(text('pre'), log.format());
  inspector.close();
  inspector.close();
  inspector.select(world.spawn());
  assert.equal(log.format().split('\n').length, 2);
  log.stop();
  assert.deepEqual([body.children.length, timers.size, world['~state'].tracer], [0, 0, null]);
});

test('with no page it says what to use', () => {
  const world = new World();
  assert.throws(() => inspect(world), { code: 'BAD_ARGUMENT', message: /use `describe` and `trace`/ });
  assert.throws(() => inspect(world, { parent: '#panel' as never }), { code: 'BAD_ARGUMENT' });
  assert.equal(world['~state'].tracer, null);
});

test.run();
