// Prints what replication allocates per tick, and what it holds. Run with --expose-gc.
import {
  bundle,
  ChildOf,
  component,
  connect,
  draft,
  entityRef,
  event,
  f32,
  f64,
  i16,
  onAdd,
  pair,
  u8,
  vec,
  World,
} from 'hookwright';
import { history, Owned, playhead, predict, protocol, receiver, sender } from 'hookwright/replication';
import { bytesPerOperation } from '../../allocation/measure.js';

const Position = component('Position', { x: f32, y: f64 });
const Stats = component('Stats', { mass: f64, speed: f32, level: u8, cells: vec(i16, 3), foe: entityRef });
const Team = component('Team', { id: u8 }, { immutable: true });
const Likes = pair('Likes', { much: f32 });
const Hit = event('Hit', { damage: f32, by: entityRef });
const shared = protocol({
  version: 1,
  components: [Position, Stats, Team, ChildOf, Likes],
  quantize: [{ component: Position, fields: ['x', 'y'], step: 1 / 64 }],
  ownerOnly: [Team],
  events: [Hit],
});
const COUNT = 40;
const TICKS = 2000;

/** The bytes of garbage per tick of a game that uses everything numeric. */
function garbage(into) {
  const [server, client] = [128, 256].map((capacity) => new World({ capacity }));
  const source = sender(server.query(Position), shared);
  const peer = source.addPeer();
  const remote = receiver(client, shared, { interpolate: [Position, Stats] });
  const counts = new Int32Array(2);
  client.observe(onAdd(Position), () => void counts[0]++);
  client.observe(Hit, () => void counts[1]++);
  const body = bundle(Position, Stats, Team);
  const entities = Array.from({ length: COUNT }, () => server.spawn(body));
  const [link, team, hit] = [draft(ChildOf), draft(Team), draft(Hit)];
  const { x, y } = server.columns(Position);
  const { mass, speed, cells, foe } = server.columns(Stats);
  const root = server.spawn(Position);
  let tick = 0;
  const play = () => {
    for (let k = 0; k < TICKS; k++) {
      const n = ++tick % COUNT;
      const other = entities[(n + 7) % COUNT];
      server.despawn(entities[n]);
      link.target = root;
      entities[n] = server.spawn(body, link);
      connect(server, entities[n], Likes, other);
      team.id = tick & 255;
      server.insert(other, team);
      peer.own(entities[n]);
      peer.hide(entities[(n + 20) % COUNT]);
      peer.show(entities[(n + 17) % COUNT]);
      for (let slot = tick % 3; slot < COUNT; slot += 3) {
        x[slot] += 0.3;
        y[slot] -= 0.7;
        mass[slot] += 0.1;
        speed[slot] -= 0.1;
        cells[3 * slot + 1]++;
        foe[slot] = other;
      }
      hit.by = other;
      server.trigger(hit, entities[n]);
      source.scan(tick);
      if (tick % 5 === 0) continue;
      remote.read(peer.write(into));
      // A whole tick, since V8 boxes a fraction at any call that it does not inline. Some fall between two packets.
      remote.sample(Position, tick - 1);
    }
  };
  // An operation is an entity. Measuring costs about a byte per tick, and one object a tick would be 16 or more.
  const bytes = COUNT * bytesPerOperation(play, COUNT * TICKS, { maxRounds: into ? 100 : 3 });
  return { bytes, spawnsPerTick: counts[0] / tick, eventsPerTick: counts[1] / tick };
}

/** The same for a ship that shoots, is pushed off course, and is drawn by a playhead. */
function predictionGarbage() {
  const Input = component('Input', { push: f32 });
  const game = protocol({ version: 1, components: [Position, Stats], predicted: [Position, Stats] });
  const [server, client] = [0, 1].map(() => new World({ capacity: 64 }));
  const source = sender(server.query(Position), game);
  const peer = source.addPeer();
  const remote = receiver(client, game, { interpolate: [Position] });
  const clock = playhead(remote, { rate: 1 });
  const past = history(server, [Position], { ticks: 8 });
  const bullet = bundle(Position, Stats);
  const stepOf = (world, query, shoot) => {
    const { x } = world.columns(Position);
    const { level } = world.columns(Stats);
    const burn = (entity, slot) => void (++level[slot] === 5 && world.despawn(entity));
    const bullets = world.query(Stats);
    return (input) => {
      const { slots, count } = query.matches();
      for (let k = 0; k < count; k++) x[slots[k]] += input.push;
      (world === client ? owned : bullets).each(burn);
      shoot();
    };
  };
  const owned = client.query(Owned, Stats);
  const me = predict(remote, {
    input: Input.schema,
    step: stepOf(client, client.query(Owned), () => me.spawn(bullet)),
  });
  let tick = 3;
  const serve = stepOf(server, server.query(Position), () => peer.claim(server.spawn(bullet), tick - 3));
  const input = Object.assign(draft(Input), { push: 0.3 });
  const into = new Uint8Array(4096);
  const { y } = server.columns(Position);
  peer.own(server.spawn(Position));
  const play = () => {
    for (let k = 0; k < TICKS; k++) {
      me.advance(++tick, input);
      serve(input);
      y[0] += 0.7;
      peer.acknowledge(tick - 3);
      source.scan(tick);
      past.record(tick);
      past.sample(Position, tick - 2);
      remote.read(peer.write(into));
      clock.advance(1);
      me.error(Position);
    }
  };
  const bytes = COUNT * bytesPerOperation(play, COUNT * TICKS, { maxRounds: 100 });
  return { bytes, correctionsPerTick: me.corrections / tick };
}

function bytesHeld() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** Per sender with four peers, on a world of the default capacity with 200 entities. */
function footprint() {
  const SENDERS = 50;
  const world = new World();
  world.spawnBatch(200, bundle(Position, Stats, Team));
  const open = () => {
    const source = sender(world.query(Position), shared);
    const peers = Array.from({ length: 4 }, () => source.addPeer());
    source.scan(0);
    for (const peer of peers) peer.write();
    return { source, peers };
  };
  const stuck = open();
  const before = bytesHeld();
  const rooms = Array.from({ length: SENDERS }, open);
  const opened = (bytesHeld() - before) / SENDERS;
  for (const { source } of rooms) source.close();
  const closed = (bytesHeld() - before) / SENDERS;

  let tick = 0;
  const stall = () => {
    for (let k = 0; k < 4000; k++) {
      world.columns(Position).x[k % 200]++;
      world.trigger(Hit);
      stuck.source.scan(++tick);
    }
    return bytesHeld();
  };
  stall();
  const stalled = stall();
  return { opened, closed, growth: stall() - stalled, kept: rooms.length };
}

console.log(
  JSON.stringify({
    into: garbage(new Uint8Array(4096)),
    fresh: garbage(undefined),
    predicting: predictionGarbage(),
    ...footprint(),
  }),
);
