import { DEFAULT_GAME, type GameOptions, MOST_BOTS } from '../game/index.js';

export interface Settings {
  readonly host: string;
  readonly port: number;
  readonly redisUrl: string | undefined;
  /** Where clients reach this very process, with no scheme: the matchmaker of another sends them here. */
  readonly publicAddress: string | undefined;
  /** A client that misses two pings in a row is dropped. 0 sends none. */
  readonly pingMs: number;
  readonly game: GameOptions;
}

export const MOST_ENTITIES = 10_000;

export function addressOf({ host, port }: Pick<Settings, 'host' | 'port'>): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Reads the environment. An empty variable counts as unset. */
export function settingsFrom(env: NodeJS.ProcessEnv): Settings {
  function whole(name: string, fallback: number, least: number, most: number): number {
    const text = env[name] || String(fallback);
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new Error(`${name} must be a whole number from ${least} to ${most}, not ${JSON.stringify(text)}.`);
  }

  // Not HOST, which some shells set to the name of the machine.
  const host = env.BIND || '127.0.0.1';
  const port = whole('PORT', 2567, 1, 65_535);
  const redisUrl = env.REDIS_URL || undefined;
  let publicAddress = env.PUBLIC_ADDRESS || undefined;
  if (redisUrl && !/^rediss?:\/\/./.test(redisUrl)) throw new Error('REDIS_URL must start with redis:// or rediss://.');
  if (publicAddress?.includes('://')) throw new Error('PUBLIC_ADDRESS takes no scheme: write host:port, or host/path.');
  if (redisUrl && !publicAddress) {
    if (host === '0.0.0.0' || host === '::') {
      throw new Error(`With REDIS_URL and BIND=${host}, set PUBLIC_ADDRESS to where clients reach this process.`);
    }
    publicAddress = addressOf({ host, port });
  }
  const game = {
    entities: whole('ENTITIES', DEFAULT_GAME.entities, 50, MOST_ENTITIES),
    bots: whole('BOTS', DEFAULT_GAME.bots, 0, MOST_BOTS),
  };
  return { host, port, redisUrl, publicAddress, pingMs: whole('PING_MS', 1000, 0, 600_000), game };
}
