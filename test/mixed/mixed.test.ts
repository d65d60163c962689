// Random games that use every feature, under every way of carrying a world, against a naive model. A new feature joins
// it in game.ts, model.ts and moves.ts. `SEED=n` picks other games, and `LONG=1` plays more.
import assert from 'node:assert/strict';
import { AllowDisabled } from 'hookwright';
import { Owned, playhead, predict, protocol, receiver, sender } from 'hookwright/replication';
import { timeline } from 'hookwright/rollback';
import { load, save } from 'hookwright/snapshot';
import { test } from 'uvu';
import { LONG } from '../support/programs.js';
import { MEMORY_MODES, seededRandom } from '../support/worlds.js';
import { compare } from './compare.js';
import { CODECS, createGame, Health, Position, Score, SENT, SIMULATED, Sprite, Thorns, Unit } from './game.js';
import { createModel, seenOf, spawn } from './model.js';
import { move } from './moves.js';

const GAMES = LONG ? 300 : 12;
const TURNS = 40;
const FRAMES = 6;
const SAVED = { components: [...SIMULATED, Sprite], codecs: CODECS };

/** A world's carries are functions that change `run.game` and `run.model`. */
function saves(run) {
  const slots = [];
  function loadInto(game, unread) {
    const { bytes, model } = slots[run.random(slots.length)];
    const handles = load(game.world, bytes, { ...SAVED, replace: true });
    const loaded = { ...structuredClone(model), unread };
    for (const unit of loaded.units.values()) unit.handle = handles.get(unit.handle);
    return loaded;
  }
  const carries = {
    save: () => slots.push({ bytes: save(run.game.world, SAVED), model: structuredClone(run.model) }),
    load() {
      run.model = loadInto(run.game, run.model.unread);
    },
    loadElsewhere() {
      const game = createGame(run.options);
      compare(game, loadInto(game, []));
    },
  };
  carries.save();
  return carries;
}

function rollback(run) {
  const open = ({ world }) =>
    timeline(world, { frames: FRAMES, components: SIMULATED, local: [Sprite], resources: [Score] });
  let line = open(run.game);
  let spare = createGame(run.options);
  let spareLine = open(spare);
  let kept = [];
  let now = -1;
  const note = (tick) => {
    now = tick;
    kept = [...kept.filter((each) => each.tick < tick), { tick, model: structuredClone(run.model) }].slice(-FRAMES);
  };
  const goTo = ({ tick, model }) => {
    [now, run.model] = [tick, structuredClone(model)];
    return tick;
  };
  const any = () => kept[run.random(kept.length)];
  const checkpoint = () => {
    line.checkpoint(now + 1);
    note(now + 1);
  };
  checkpoint();
  return {
    checkpoint,
    checkpointToo: checkpoint,
    restore: () => line.restore(goTo(any())),
    replay() {
      const from = goTo(any());
      line.replay(from, from + 1 + run.random(3), (tick) => {
        run.play();
        note(tick);
      });
    },
    /** The game goes on in the other world, which still holds whatever it last had. */
    import() {
      const tick = goTo(any());
      assert.equal(spareLine.import(line.export(tick)), tick);
      assert.equal(spareLine.checksum(tick), line.checksum(tick));
      [run.game, line, spare, spareLine] = [spare, spareLine, run.game, line];
      kept = [];
      note(tick);
    },
  };
}

function replication(run) {
  const wire = protocol({ version: 1, components: SENT, codecs: CODECS, predicted: [Position, Health] });
  const source = sender(run.game.world.query(Unit, AllowDisabled), wire);
  const peer = source.addPeer();
  const client = createGame(run.options);
  const remote = receiver(client.world, wire);
  const hidden = new Set();
  const mine = client.world.query(Unit, Owned);
  // The server does none of this but, at times, the spawn.
  const prediction = predict(remote, {
    input: {},
    step() {
      mine.each((entity) => client.world.set(entity, Health, { points: 99 }));
      prediction.spawn(Unit, Thorns);
    },
  });
  let tick = 0;
  let input = 0;
  function send() {
    peer.acknowledge(input);
    source.scan(tick++);
    remote.read(peer.write());
  }
  function receive() {
    send();
    client.app.update(0);
    compare(
      client,
      seenOf(
        run.model,
        ({ handle }) => !hidden.has(handle),
        (handle) => remote.localOf(handle),
      ),
    );
  }
  return {
    receive,
    receiveToo: receive,
    receiveLate() {
      const clock = playhead(remote, { rate: 20 });
      send();
      run.play();
      send();
      clock.close();
    },
    guess() {
      prediction.advance(++input, {});
      if (run.random(3) === 0) return;
      const { handle } = spawn(run.model, run.game.world.spawn(Unit, Thorns), { thorns: true });
      peer.claim(handle, input);
    },
    skipWrite: () => source.scan(tick++),
    reconnect() {
      source.scan(tick++);
      peer.write();
      peer.reset();
    },
    hideOrShow() {
      for (const { handle } of run.model.units.values()) {
        if (run.random(6) > 0) continue;
        if (hidden.delete(handle)) peer.show(handle);
        else {
          hidden.add(handle);
          peer.hide(handle);
        }
      }
    },
  };
}

/** One world cannot have both a timeline and a sender. */
for (const kind of [rollback, replication]) {
  test(`random games agree with the model under saves, clones and ${kind.name}`, () => {
    const first = 1000 * Number(process.env.SEED ?? 0);
    for (let seed = first; seed < first + GAMES; seed++) {
      const random = seededRandom(Math.imul(seed, 0x9e3779b1));
      const options = { debug: seed % 2 === 1, memory: MEMORY_MODES[seed % 3] };
      const log = [];
      const run = { options, random, game: createGame(options), model: createModel() };
      run.play = () => {
        for (let moves = 1 + random(5); moves > 0; moves--) move(run.game, run.model, random, (name) => log.push(name));
        run.game.world.flush();
      };
      try {
        const carries = Object.entries({ ...saves(run), ...kind(run) });
        for (let turn = 0; turn < TURNS; turn++) {
          if (random(4) > 0) run.play();
          const [name, carry] = carries[random(carries.length)];
          log.push(name.toUpperCase());
          carry();
          compare(run.game, run.model);
        }
      } catch (error) {
        throw new Error(`Game ${seed}, after ${log.slice(-25).join(' ')}\n${error.stack}\n${error.cause?.stack ?? ''}`);
      }
    }
  });
}

test.run();
