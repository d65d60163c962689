import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { fileURLToPath } from 'node:url';
import { Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import express from 'express';
import { WebSocket } from 'ws';
import { ROOM } from '../shared/messages.js';
import { shareRooms } from './redis.js';
import { ArenaRoom } from './room.js';
import type { Settings } from './settings.js';

const PAGE_FOLDERS = ['../../public', '../../dist/public'].map((path) => fileURLToPath(new URL(path, import.meta.url)));

const LONGEST_BODY = 4096;

/** The matchmaker would read a request of any size into memory. */
function limitBody(request: IncomingMessage): void {
  let length = 0;
  request.on('data', (chunk: Buffer) => {
    length += chunk.length;
    if (length > LONGEST_BODY) request.destroy();
  });
}

/** Serves the page, the matchmaker and the rooms on one port. Processes with one `redisUrl` share their rooms. */
export async function startServer(settings: Settings, roomClass: typeof ArenaRoom = ArenaRoom): Promise<Server> {
  const { host, port, redisUrl, publicAddress, pingMs, game } = settings;
  // Colyseus reads this global when a client reconnects, and refuses the client if it is missing, as on Node 20.
  globalThis.WebSocket ??= WebSocket as never;
  // Colyseus leaves some promises unwatched, which a malformed request or an error from Redis can reject.
  process.on('unhandledRejection', (error) => console.error('Unhandled:', error));
  const http = createServer(limitBody);
  const server = new Server({
    transport: new WebSocketTransport({ server: http, pingInterval: pingMs }),
    ...(redisUrl ? await shareRooms(redisUrl) : {}),
    publicAddress,
    greet: false,
    express: (app) => {
      for (const folder of PAGE_FOLDERS) app.use(express.static(folder));
    },
  });
  server.define(ROOM, roomClass, game);
  // If the port is taken, `listen` never settles, and `once` rejects.
  await Promise.all([once(http, 'listening'), server.listen(port, host)]);
  return server;
}
