import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { LOOPBACK } from './processes.js';

/** A TCP proxy in front of a server that a test has started. While it is silent it passes nothing, not even a close. */
export async function startProxy(target: { url: string }) {
  const sockets = new Set<Socket>();
  /** Those that it will never serve again. */
  const forgotten = new WeakSet<Socket>();
  let held: [Socket, () => void][] | null = null;

  function pass(from: Socket, to: Socket): void {
    const relay = (act: () => void): void => {
      if (held) held.push([from, act]);
      else if (!forgotten.has(from)) act();
    };
    sockets.add(from);
    from.on('data', (bytes) => relay(() => to.write(bytes)));
    from.on('close', () => relay(() => to.end()));
    from.on('error', () => {});
  }
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: Number(new URL(target.url).port), host: LOOPBACK, noDelay: true });
    pass(client, upstream);
    pass(upstream, client);
  });
  await once(server.listen(0, LOOPBACK).unref(), 'listening');

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    silence(): void {
      held ??= [];
    },
    /** Delivers what it held back, as after a tunnel. */
    resume(): void {
      const waiting = held ?? [];
      held = null;
      for (const [from, act] of waiting) if (!forgotten.has(from)) act();
    },
    /** Serves new connections, and leaves the old ones open and silent for good. */
    forget(): void {
      for (const socket of sockets) forgotten.add(socket);
      held = null;
    },
    close(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
