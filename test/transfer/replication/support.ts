import { component, f32, u8, World } from 'hookwright';
import { audit } from 'hookwright/debug';
import { protocol, receiver, sender } from 'hookwright/replication';
import { test } from 'uvu';

export const Net = component('Net');
export const Position = component('Position', { x: f32, y: f32 });
export const Health = component('Health', { points: u8 });

/** A server that replicates what has `Net`, and one client. `sync` is a tick with a packet, and `skip` one without. */
export function createRoom(options, { peer: peerOptions, interpolate, world = {}, client: clientOptions = {} } = {}) {
  const warnings = [];
  const settings = { capacity: 64, memory: 'plain', onWarning: (code) => warnings.push(code), ...world };
  const server = new World(settings);
  const client = new World({ ...settings, ...clientOptions });
  const shared = protocol({ version: 1, components: [Position, Health], ...options });
  const source = sender(server.query(Net), shared);
  const peer = source.addPeer(peerOptions);
  const remote = receiver(client, shared, { interpolate });
  let tick = 0;
  const skip = () => source.scan(++tick);
  const sync = () => {
    skip();
    const packet = peer.write();
    remote.read(packet);
    audit(client);
    return packet;
  };
  const local = (entity) => remote.localOf(entity);
  return { server, client, shared, source, peer, remote, warnings, skip, sync, local };
}

/** Runs with and without `debug`, which wraps every callback and context. */
export function roomTest(name, options, run, more = {}) {
  test(name, () => {
    for (const debug of [false, true]) run(createRoom(options, { ...more, world: { debug } }));
  });
}
