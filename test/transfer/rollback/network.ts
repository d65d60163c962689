// A small game, and machines that play it over a network in memory. It uses nothing of Node's.
import { App, ChildOf, component, draft, FixedUpdate, f32, f64, i16, resource, system, u8 } from 'hookwright';
import { netplay } from 'hookwright/rollback';

export const Pads = resource('Pads', () => ({ fire: new Uint8Array(8), turn: new Int8Array(8) }));
export const Ship = component('Ship', { player: u8, x: f64, speed: f32, hits: i16 });
export const Shot = component('Shot', { x: f32, speed: f32, life: u8 });
export const Score = resource('Score', () => ({ shots: 0 }));

const fly = system('fly', (world) => {
  const pads = world.resource(Pads);
  const score = world.resource(Score);
  const [ships, shots] = [world.query(Ship), world.query(Shot)];
  const [ship, shot] = [world.columns(Ship), world.columns(Shot)];
  const [fired, parent] = [draft(Shot), draft(ChildOf)];
  const moveShip = (entity, slot) => {
    const player = ship.player[slot];
    ship.speed[slot] = ship.speed[slot] * 0.9 + pads.turn[player] / 100;
    ship.x[slot] += ship.speed[slot];
    if (pads.fire[player] === 0) return;
    Object.assign(fired, { x: ship.x[slot], speed: Math.sqrt(1 + (++score.shots % 7)), life: 6 });
    parent.target = entity;
    world.commands.spawn(fired, parent);
  };
  const moveShot = (entity, slot) => {
    shot.x[slot] += shot.speed[slot];
    if (--shot.life[slot] > 0) return;
    ship.hits[world.slotOf(world.get(entity, ChildOf).target)] += Math.floor(shot.x[slot]) & 3;
    world.despawn(entity);
  };
  return () => {
    ships.each(moveShip);
    shots.each(moveShot);
  };
});

export function newGame(players, options = {}) {
  const app = new App({ capacity: 256, memory: 'plain', ...options }).addSystems(FixedUpdate, fly);
  for (let player = 0; player < players; player++) app.world.spawn(Ship({ player }));
  return app;
}

export function join(app, players, player, options = {}) {
  const defaults = { frames: 12, components: [Ship, Shot], resources: [Score], inputs: Pads, send() {} };
  return netplay(app, { ...defaults, players, player, ...options });
}

/** A seeded source of numbers from 0 up to 1. */
export function randomOf(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Each packet takes up to `latency` seconds, so they overtake each other. `isCut(from, to)` loses all of them. */
export function network(
  players,
  { seed = 1, latency = 0.15, loss = 0.1, repeats = 0.05, options = {}, prepare = null } = {},
) {
  const random = randomOf(seed);
  let now = 0;
  let count = 0;
  let flying = [];
  const machines = Array.from({ length: players }, (_, player) => {
    const app = newGame(players);
    const machine = { app, checksums: [], left: [], inputs: [], speed: 1, every: 1, isRunning: true, match: null };
    prepare?.(app, player);
    machine.match = join(app, players, player, {
      send(to, packet) {
        for (let copies = random() < repeats ? 2 : 1; copies > 0; copies--) {
          if (random() >= loss && !net.isCut(player, to))
            flying.push({ from: player, to, packet, at: now + random() * latency });
        }
      },
      onConfirm(tick, checksum) {
        machine.checksums[tick] = checksum;
      },
      onLeave: (...details) => machine.left.push(details),
      ...options,
    });
    return machine;
  });
  const net = {
    machines,
    isCut: (_from, _to) => false,
    /** Hears each packet just before it arrives. */
    tap: (_from, _to, _packet) => {},
    frame() {
      now += 1 / 60;
      count++;
      const due = flying.filter(({ at }) => at <= now).sort((a, b) => a.at - b.at);
      flying = flying.filter(({ at }) => at > now);
      for (const { from, to, packet } of due) {
        net.tap(from, to, packet);
        machines[to].match.receive(from, packet);
      }
      for (const { match, speed, every, isRunning, inputs } of machines) {
        if (random() < 0.1)
          Object.assign(match.input, { fire: +(random() < 0.4), turn: Math.floor(random() * 200) - 100 });
        const before = match.tick;
        if (isRunning && count % every === 0) match.update((speed * every) / 60);
        for (let tick = before; tick < match.tick; tick++) inputs.push({ ...match.input });
      }
    },
    run(frames) {
      for (let i = 0; i < frames; i++) net.frame();
      return net;
    },
  };
  return net;
}

/** What each player had pressed for this tick. */
export function inputsAt(machines, tick, delay = 2) {
  return machines.map(({ inputs }) => inputs[tick - 1 - delay] ?? { fire: 0, turn: 0 });
}
