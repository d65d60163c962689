import { matchMaker, ServerError, type ServerOptions } from '@colyseus/core';
import { RedisDriver } from '@colyseus/redis-driver';
import { RedisPresence } from '@colyseus/redis-presence';
import { Redis } from 'ioredis';
import { NO_MATCHMAKER } from '../shared/messages.js';

/** Shares this process's rooms through Redis. Matches go on while it is down, and are listed again when it is back. */
export async function shareRooms(url: string): Promise<Pick<ServerOptions, 'presence' | 'driver'>> {
  // By default a command fails after 20 tries, where Colyseus does not catch it. With null it waits.
  const redis = new Redis(url, { maxRetriesPerRequest: null, lazyConnect: true });
  const [presence, driver] = [new RedisPresence(redis), new RedisDriver(redis)];
  await new Promise((resolve, reject) => {
    redis.once('error', ({ message }) => reject(new Error(`Redis does not answer at REDIS_URL: ${message}`)));
    redis.connect().then(resolve, () => {});
  });

  // It may have come back empty, or with an old copy of the list.
  redis.on('ready', async () => {
    await driver.cleanup(matchMaker.processId);
    await matchMaker.restoreMissingRoomCaches();
    await matchMaker.stats.persist(true);
  });
  // Requests for seats would pile up for as long as the outage lasts.
  const { controller } = matchMaker;
  const invoke = controller.invokeMethod.bind(controller);
  controller.invokeMethod = (...request) =>
    redis.status === 'ready' ? invoke(...request) : Promise.reject(new ServerError(NO_MATCHMAKER, 'Redis is down.'));
  // An orderly shutdown waits for Redis too.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => redis.status === 'ready' || process.exit(1));
  return { presence, driver };
}
