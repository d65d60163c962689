import { bool, bundle, component, draft, type Entity, f32, type Query, u8, type Values, World } from 'hookwright';
import { Owned, playhead, predict, protocol, receiver, sender } from 'hookwright/replication';
import { type Duel, INPUTS } from '../../scenarios/prediction.js';

const Position = component('Position', { x: f32, y: f32 });
const Velocity = component('Velocity', { x: f32, y: f32 });
const Gun = component('Gun', { reload: u8 });
const Fuse = component('Fuse', { left: u8 });
const Rock = component('Rock', { radius: f32 });
const Input = component('Input', { moveX: f32, moveY: f32, fire: bool });
const GAME = protocol({
  version: 1,
  components: [Position, Velocity, Gun, Fuse, Rock],
  predicted: [Position, Velocity, Gun, Fuse],
});
const RATE = 60;
const ROCKS = 24;
const SERVER_ENTITIES = 10_000;

type Step = (input: Values<typeof Input.schema>) => void;
type Shoot = (bullet: ReturnType<typeof bundle>) => void;

/** The ship steers and shoots, and it and its bullets bounce off the rocks. */
function stepOf(world: World, ships: Query, bullets: Query, shoot: Shoot): Step {
  const rocks = world.query(Rock);
  const { x, y } = world.columns(Position);
  const velocity = world.columns(Velocity);
  const { reload } = world.columns(Gun);
  const { left } = world.columns(Fuse);
  const { radius } = world.columns(Rock);
  const [at, speed] = [draft(Position), draft(Velocity)];
  const bullet = bundle(at, speed, Fuse({ left: 30 }));

  function fly(slot: number): void {
    x[slot] += velocity.x[slot];
    y[slot] += velocity.y[slot];
    const { slots, count } = rocks.matches();
    for (let k = 0; k < count; k++) {
      const dx = x[slot] - x[slots[k]];
      const dy = y[slot] - y[slots[k]];
      if (dx * dx + dy * dy >= radius[slots[k]] * radius[slots[k]]) continue;
      velocity.x[slot] = dx / 4;
      velocity.y[slot] = dy / 4;
    }
  }
  const burn = (entity: Entity, slot: number): void => {
    fly(slot);
    if (--left[slot] === 0) world.despawn(entity);
  };
  return (input) => {
    bullets.each(burn);
    const { slots, count } = ships.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      velocity.x[slot] += (input.moveX - velocity.x[slot]) * 0.3;
      velocity.y[slot] += (input.moveY - velocity.y[slot]) * 0.3;
      fly(slot);
      if (reload[slot] > 0) reload[slot]--;
      if (!input.fire || reload[slot] > 0) continue;
      reload[slot] = 6;
      at.x = x[slot];
      at.y = y[slot];
      speed.x = 3 * input.moveX;
      speed.y = 3 * input.moveY;
      shoot(bullet);
    }
  };
}

export function duel(replicas: number, isArmed: boolean, replays: boolean): Duel {
  const [server, client] = [0, 1].map(() => new World({ capacity: 16_384 }));
  for (let k = 0; k < (isArmed ? ROCKS : 0); k++)
    server.spawn(Position({ x: 90 * (k % 6) - 250, y: 90 * Math.floor(k / 6) - 150 }), Rock({ radius: 12 }));
  const source = sender(server.query(Position), GAME);
  const peer = source.addPeer();
  // The server is in this process, and a scan empties the cache. So it is as large in every row, and shows only some.
  while (server.entityCount < SERVER_ENTITIES - 1) {
    const entity = server.spawn(Position);
    if (server.entityCount >= replicas) peer.hide(entity);
  }
  peer.own(server.spawn(Position, Velocity, Gun));
  let number = 0;
  const serve = stepOf(server, server.query(Gun), server.query(Fuse), (part) =>
    peer.claim(server.spawn(part), number - INPUTS),
  );

  const remote = receiver(client, GAME);
  const clock = playhead(remote, { rate: RATE });
  const [ships, bullets] = [client.query(Owned, Gun), client.query(Owned, Fuse)];
  const step = stepOf(client, ships, bullets, (part) => void prediction.spawn(part));
  const prediction = predict(remote, { input: Input.schema, step });
  prediction.error(Position);

  // The same game with no network, to run the inputs in.
  const alone = new World({ capacity: 16_384 });
  server.query(Rock).each((rock) => void alone.spawn(Position(server.get(rock, Position)), Rock({ radius: 12 })));
  alone.spawn(Owned, Position, Velocity, Gun);
  const run = stepOf(alone, alone.query(Owned, Gun), alone.query(Owned, Fuse), (part) => void alone.spawn(Owned, part));

  const script = Array.from({ length: 64 }, (_, k) =>
    Object.assign(draft(Input), {
      moveX: 4 * Math.cos((k * Math.PI) / 32),
      moveY: 4 * Math.sin((k * Math.PI) / 32),
      fire: isArmed,
    }),
  );
  const into = new Uint8Array(1 << 18);
  return {
    tick(): number {
      prediction.advance(++number, script[number & 63]);
      if (number > INPUTS) {
        serve(script[(number - INPUTS) & 63]);
        peer.acknowledge(number - INPUTS);
      }
      source.scan(number);
      const packet = peer.write(into);
      const start = performance.now();
      if (replays) remote.read(packet);
      else for (let k = 0; k < INPUTS; k++) run(script[(INPUTS * number + k) & 63]);
      const taken = performance.now() - start;
      if (!replays) remote.read(packet);
      clock.advance(1 / RATE);
      return taken;
    },
    checksum: () => client.get(ships.single(), Position).x + prediction.pending + 1000 * prediction.corrections,
  };
}
