import assert from 'node:assert/strict';
import { entityRef, NO_ENTITY, str, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { sender } from 'hookwright/replication';
import { test } from 'uvu';
import { MEMORY_MODES, seededRandom } from '../../support/worlds.js';
import { player } from './play.js';
import { createClient, everyone, PAIRS, Secret, Shout, sharedOf, sightOf, Unsent, VALUED, viewOf, zoo } from './zoo.js';

const FIRST_SEED = Number(process.env.SEED ?? 1);
const GAMES = process.env.LONG ? 300 : 3;
const TICKS = 40;

/** Overwrites the rows for which `isHidden` holds, and returns the function that puts them back. */
function scramble(world, random, isHidden) {
  const undo = [];
  const entities = everyone(world);
  for (const entity of entities) {
    for (const type of [...VALUED, ...PAIRS, Unsent].filter((one) => world.has(entity, one) && isHidden(entity, one))) {
      for (const [name, column] of Object.entries(world.columns(type))) {
        const field = type.schema[name];
        const length = field.length || 1;
        for (let i = world.slotOf(entity) * length, end = i + length; i < end; i++) {
          const value = column[i];
          undo.push(() => (column[i] = value));
          if (field === entityRef) column[i] = entities[random(entities.length)];
          else
            column[i] = field === str ? `other ${random(99)}` : Array.isArray(column) ? [random(99)] : random(1 << 20);
        }
      }
    }
  }
  return () => undo.forEach((run) => void run());
}

/**
 * One game. The first peer has a twin, whose sender scans the same world with all that is hidden from that peer
 * overwritten. If their packets are always the same, no byte of them depends on anything hidden.
 */
function play(seed, totals) {
  const random = seededRandom(Math.imul(seed, 0x9e3779b1));
  const world = new World({ capacity: [24, 70, 100][seed % 3], memory: MEMORY_MODES[(seed >> 2) % 3], onWarning() {} });
  const move = player(world, random);
  const [source, twinSource] = [sender(sharedOf(world), zoo), sender(sharedOf(world), zoo)];
  const join = (hasTwin) => {
    const seesAll = random(3) > 0;
    const options = { sees: seesAll ? 'all' : 'none' };
    const ends = [source, ...(hasTwin ? [twinSource] : [])].map((one) => one.addPeer(options));
    const rights = { seesAll, wishes: new Map(), owned: new Set() };
    return {
      ends,
      rights,
      client: createClient(),
      last: { entities: {} },
      due: [],
      unjudged: [],
      skips: random(3) * 3,
    };
  };
  const peers = [join(true), join(false)];
  const wish = ({ ends, rights }) => {
    const entities = everyone(world);
    const entity = entities[random(entities.length)] ?? NO_ENTITY;
    const yes = random(3) > 0;
    if (random(2) === 0) {
      rights.wishes.set(entity, yes);
      for (const end of ends) yes ? end.show(entity) : end.hide(entity);
    } else {
      yes ? rights.owned.add(entity) : rights.owned.delete(entity);
      const input = yes ? random(3) : 0;
      for (const end of ends) input > 0 ? end.claim(entity, input) : end.own(entity, yes);
    }
  };
  const shouts = [];

  let sight = sightOf(world);
  /** A scan's events are judged at the peer's next packet, or else at the next scan. */
  const judge = (peer) => {
    const seen = sight(peer.rights);
    for (const { shout, isDead } of peer.unjudged.splice(0)) if (isDead || seen.has(shout.target)) peer.due.push(shout);
  };

  const deliver = (peer) => {
    const { ends, rights, client } = peer;
    const seen = sight(rights);
    judge(peer);
    if (random(12) === 0) {
      // The connection drops, and a packet with it.
      for (const end of ends) end.write();
      for (const end of ends) end.reset();
      peer.due.length = 0;
      if (random(3) === 0) peer.client = createClient();
      return deliver(peer);
    }
    const into = random(2) === 0 ? new Uint8Array(1 + random(900)).subarray(1) : undefined;
    const packet = ends[0].write(into);
    if (ends.length > 1) assert.deepEqual(ends[1].write(into && new Uint8Array(into.length)), packet);

    const text = Buffer.from(packet).toString('latin1');
    const allowed = peer.due.filter(({ target }) => seen.has(target) || !world.isAlive(target));
    for (const shout of shouts)
      assert.ok(allowed.includes(shout) || !text.includes(shout.text), `${shout.text} is hidden`);
    client.remote.read(packet);
    const isSure = ({ target }) => target === NO_ENTITY || seen.has(target);
    const heard = client.heard.splice(0);
    assert.deepEqual(heard.filter(isSure), peer.due.splice(0).filter(isSure));
    peer.last = viewOf(world, rights);
    assert.deepEqual(client.view(), peer.last);
    client.checkModel();
    audit(client.world);
    totals.rows += seen.size;
    totals.events += heard.length;
    totals.hidden += world.entityCount - seen.size;
    if (random(4) === 0 && client.world.entityCount < 120) client.world.spawn(Unsent);
  };

  for (let tick = 0; tick < TICKS; tick++) {
    if (random(15) === 0 && peers.length < 4) peers.push(join(false));
    const first = shouts.length;
    for (let moves = random(tick < 3 ? 60 : 16); moves > 0; moves--) {
      move();
      if (random(2) === 0) wish(peers[random(peers.length)]);
      if (random(6) > 0) continue;
      const target = everyone(world)[random(world.entityCount + 4)] ?? NO_ENTITY;
      const values = { text: `shout ${shouts.length}.`, loud: random(9) / 4, at: [random(65536), tick] };
      shouts.push({ ...values, target });
      world.trigger(Shout(values), target);
    }

    const writing = peers.filter(({ skips }) => random(10) >= skips);
    const [watched] = peers;
    peers.forEach(judge);
    sight = sightOf(world);
    const seen = sight(watched.rights);
    source.scan(tick * 2);
    const restore = scramble(world, random, (entity, type) => {
      const isHidden = !seen.has(entity) || type === Unsent || (type === Secret && !watched.rights.owned.has(entity));
      // A row that the client holds, and may still hold after its next packet, is no secret.
      return isHidden && (writing.includes(watched) || !watched.last.entities[entity]?.[type.name]);
    });
    twinSource.scan(tick * 2);
    restore();

    for (const peer of peers) {
      const mayWish = peer !== watched && writing.includes(peer);
      if (mayWish && random(2) === 0) wish(peer);
      // No target is as good as a dead one here. The tests of events say exactly who hears of the dead.
      peer.unjudged = shouts.slice(first).map((shout) => ({ shout, isDead: !world.isAlive(shout.target) }));
      if (writing.includes(peer)) deliver(peer);
      if (mayWish && random(4) === 0) {
        wish(peer);
        deliver(peer);
      }
    }
  }
}

test('under any operations, wishes, skipped ticks and resets, a client equals its view, and is sent nothing else', () => {
  const totals = { rows: 0, hidden: 0, events: 0 };
  for (let seed = FIRST_SEED; seed < FIRST_SEED + GAMES; seed++) {
    try {
      play(seed, totals);
    } catch (error) {
      error.message = `With SEED=${seed}: ${error.message}`;
      throw error;
    }
  }
  assert.ok(
    totals.rows > 200 * GAMES && totals.hidden > 200 * GAMES && totals.events > 10 * GAMES,
    JSON.stringify(totals),
  );
});

test.run();
