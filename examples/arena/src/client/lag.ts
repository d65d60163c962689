import type { Room } from '@colyseus/sdk';

export interface Lag {
  /** Added to the round trip, in milliseconds. */
  delay: number;
  /** Each round trip is up to this much longer or shorter. */
  jitter: number;
}

/** Makes a room's link as slow as `lag` says at each moment. As on TCP, nothing overtakes. */
export function addLag(room: Room, lag: Readonly<Lag>): void {
  const { connection } = room;
  function delayed<T>(deliver: (item: T) => void): (item: T) => void {
    const waiting: T[] = [];
    const timers = new Set<ReturnType<typeof setTimeout>>();
    const lose = (): void => {
      for (const timer of timers) clearTimeout(timer);
      timers.clear();
      waiting.length = 0;
    };
    room.onDrop(lose);
    room.onLeave(lose);
    return (item) => {
      if (lag.delay === 0 && waiting.length === 0) return deliver(item);
      waiting.push(item);
      const arrive = (): void => void (timers.delete(timer) && deliver(waiting.shift() as T));
      const timer = setTimeout(arrive, (lag.delay + lag.jitter * (2 * Math.random() - 1)) / 2);
      timers.add(timer);
    };
  }
  const send = delayed(connection.send.bind(connection));
  // The SDK reuses its buffer.
  connection.send = (bytes) => send(Uint8Array.from(bytes));
  connection.events.onmessage = delayed(connection.events.onmessage as (event: MessageEvent) => void);
}
