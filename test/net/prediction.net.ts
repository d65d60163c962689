// Prediction and rewinding, with real clients on a round trip of 100 ms with jitter.
import assert from 'node:assert/strict';
import { onAdd, onRemove } from 'hookwright';
import { audit } from 'hookwright/debug';
import { Owned } from 'hookwright/replication';
import { test } from 'uvu';
import { MOST_BACKLOG } from '../../examples/arena/src/server/room.js';
import { IDLE, TOP_SPEED } from '../../examples/arena/src/shared/flight.js';
import { Bolt, Position, Ship } from '../../examples/arena/src/shared/protocol.js';
import { TICKS_PER_SECOND } from '../../examples/arena/src/shared/rules.js';
import { enter, leaveAll } from './support/cases.js';
import { until } from './support/clients.js';
import { FRAME_MS, lockstep } from './support/lockstep.js';
import { startProbe, stopAll } from './support/processes.js';

const server = await startProbe({ BOTS: '0', ENTITIES: '50' });
const placeOf = ({ world, ship }) => world.get(ship, Position);
const SHIELD_TICKS = 3 * TICKS_PER_SECOND;

test.after.each(leaveAll);
test.after(stopAll);

test('a ship moves and fires with the input itself, before the server has it', async () => {
  const { players, run } = await lockstep(server, 1);
  const [{ client, pilot }] = players;
  await run(10);
  const from = placeOf(client);
  // This frame is the one in which an input is due.
  pilot.phase = 0.9;
  pilot.update(FRAME_MS, () => ({ ...IDLE, moveX: 1, fire: true }));
  assert.ok(placeOf(client).x > from.x + 3);
  assert.equal(client.world.query(Bolt, Owned).count(), 1);
});

test('in a minute of eight players, nobody is corrected, and 98% of the hits that they saw count', async () => {
  const { players, run, status, setShip } = await lockstep(server, 8);
  await run(SHIELD_TICKS + 10);
  let frames = 0;
  /** Weaves about, far enough out to meet rocks, and fires at where another ship is drawn. */
  function fight(player) {
    const { client, pilot } = player;
    const [k, at] = [players.indexOf(player), placeOf(client)];
    const turn = k + (++frames / 500) * (k % 2 ? 1 : -1.3);
    const reach = 260 + 160 * Math.sin(turn / 3);
    const { x, y } = client.receiver.sample(Position, pilot.playhead.tick);
    const others = [...client.world.query(Ship)]
      .filter((ship) => ship !== client.ship)
      .map((ship) => client.world.slotOf(ship));
    const [prey] = others.sort((a, b) => Math.hypot(x[a] - at.x, y[a] - at.y) - Math.hypot(x[b] - at.x, y[b] - at.y));
    const aim = prey === undefined ? {} : { aimX: x[prey] - at.x, aimY: y[prey] - at.y, fire: true };
    player.input = { ...IDLE, moveX: reach * Math.cos(turn) - at.x, moveY: reach * Math.sin(turn) - at.y, ...aim };
  }
  for (let second = 0; second < 60; second += 5) {
    // A death would disturb its player.
    for (const player of players) await setShip(player, { hull: 250 });
    await run(5 * TICKS_PER_SECOND, fight);
  }
  for (const player of players) player.input = IDLE;
  await run(30);

  const { seats } = await status();
  const sum = (count) =>
    players.reduce((total, { client, pilot }) => total + count(pilot.hits, seats[client.room.sessionId].hits), 0);
  const [seen, agreed, counted] = [sum((seen) => seen), sum(Math.min), sum((_, counted) => counted)];
  console.log(`${agreed} of ${seen} hits that were seen counted, and ${counted - agreed} more`);
  assert.ok(seen > 100 && agreed >= 0.98 * seen && counted <= 1.05 * seen);
  assert.deepEqual(
    players.map(({ pilot }) => pilot.prediction.corrections),
    Array(8).fill(0),
  );
});

test('a ship that the server moves is corrected once, within a round trip', async () => {
  const { players, run, setShip } = await lockstep(server, 1);
  const [player] = players;
  await run(10);
  await setShip(player, { x: 200.01, y: 0 });
  await run(3);
  assert.deepEqual(placeOf(player.client), { x: Math.fround(200.01), y: 0 });
  await run(10);
  assert.equal(player.pilot.prediction.corrections, 1);
});

test('each bolt is added and removed once, through dropped inputs, a reconnection and a death', async () => {
  const { players, run, status, reconnect, setShip } = await lockstep(server, 2);
  const [ann, bob] = players;
  const { world } = ann.client;
  const [added, removed] = [[], []];
  world.observe(onAdd(Bolt), (_, { entity }) => void added.push(entity));
  world.observe(onRemove(Bolt), (_, { entity }) => void removed.push(entity));
  await setShip(ann, { x: 0, y: 0, hull: 1 });
  await setShip(bob, { x: -150, y: 0 });
  ann.input = { ...IDLE, aimX: 1, fire: true };
  await run(20);
  // Inputs 1, 6, 11 and 16 fire, and each replica has adopted its bolt.
  assert.equal(added.length, 4);

  ann.isStalled = true;
  await run(2 * MOST_BACKLOG);
  ann.isStalled = false;
  await run(80);
  assert.ok((await status()).seats[ann.client.room.sessionId].backlog <= 2, 'the backlog has drained');
  await reconnect(ann);
  await run(20);
  const { ship } = ann.client;
  bob.input = { ...IDLE, aimX: 1, fire: true };
  await run(3);
  bob.input = IDLE;
  await run(20);
  assert.equal(world.isAlive(ship), false);
  await run(60);
  ann.input = IDLE;
  await run(40);

  assert.equal(new Set(added).size, added.length);
  assert.deepEqual(removed.toSorted(), added.toSorted());
  audit(world);
  const { corrections } = ann.pilot.prediction;
  ann.input = { ...IDLE, moveY: 1, fire: true };
  await run(20);
  assert.equal(ann.pilot.prediction.corrections, corrections, 'the new ship is predicted like the old');
});

test('a flood of inputs, whatever they hold, moves a ship no faster and waits in a bounded list', async () => {
  const rogue = await enter(server, 'Rogue');
  const { roomId, sessionId } = rogue.room;
  await server.call('stopClock', roomId);
  await server.call('setShip', roomId, sessionId, { x: 0, y: 0 });
  const commands = rogue.room.input();
  async function tick() {
    await server.call('fastForward', roomId, 1);
    const { ticks, seats } = (await server.call('rooms'))[roomId];
    await until('the packet arrives', () => rogue.receiver.tick === ticks);
    return seats[sessionId].backlog;
  }
  await tick();
  const lies = [1e38, 1e300, -1e38, Number.NaN, Number.NEGATIVE_INFINITY];
  const backlogs = [];
  for (let k = 0; k < 20; k++) {
    const lie = lies[Math.floor(k / 4)];
    Object.assign(commands.data, { moveX: lie, moveY: 1, aimX: lie, aimY: lie, fire: true, seen: lie });
    for (let sent = 0; sent < 500; sent++) commands.send();
    const from = placeOf(rogue);
    backlogs.push(await tick());
    const to = placeOf(rogue);
    assert.ok(Math.hypot(to.x - from.x, to.y - from.y) <= TOP_SPEED + 1e-3);
  }
  assert.ok(placeOf(rogue).y > 50);
  assert.ok(Math.max(...backlogs) >= MOST_BACKLOG - 1 && Math.max(...backlogs) <= MOST_BACKLOG);
  assert.ok(rogue.world.query(Bolt).count() <= 3);
});

test.run();
