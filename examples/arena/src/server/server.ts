import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { Server } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { WebSocketTransport } from '@colyseus/ws-transport';
import express from 'express';
import { WebSocket } from 'ws';
import { ROOM } from '../shared/messages.js';
import { ArenaRoom } from './room.js';
import type { Settings } from './settings.js';

const PAGE_FOLDERS = ['../../public', '../../dist/public'].map((path) => fileURLToPath(new URL(path, import.meta.url)));

/** Serves the page, the matchmaker and the rooms on one port. Processes with one `redisUrl` share their rooms. */
export async function startServer(settings: Settings, roomClass: typeof ArenaRoom = ArenaRoom): Promise<Server> {
  const { host, port, redisUrl, publicAddress, pingMs, game } = settings;
  // Colyseus reads this global when a client reconnects, and refuses the client if it is missing, as on Node 20.
  globalThis.WebSocket ??= WebSocket as never;
  const http = createServer();
  const server = new Server({
    transport: new WebSocketTransport({ server: http, pingInterval: pingMs }),
    presence: redisUrl ? new RedisPresence(redisUrl) : undefined,
    driver: redisUrl ? new RedisDriver(redisUrl) : undefined,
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
