import { readCommandLine, UsageError, wholeNumber } from '../../../bench/support/command.js';
import { quoted } from '../../../bench/support/text.js';
import { MOST_CLIENTS } from '../../../examples/arena/src/server/room.js';
import { MOST_ENTITIES } from '../../../examples/arena/src/server/settings.js';

export const HELP = `Usage: npm run stress:rooms -- [flags]

Starts the arena's server on loopback, and plays in its rooms with real Colyseus clients. Every few seconds, and at the
end, each client's world is compared with what the server's world says that it should see.

  --rooms N      how many are open at once (default 50)
  --clients N    in each room, 1 to ${MOST_CLIENTS} (default 2)
  --entities N   in each room, of which all but 14 rocks and the players move (default 200)
  --processes N  of the server. More than one needs redis-server on PATH, which is started too (default 1)
  --seconds N    how long to measure, once all have joined (default 10)
  --churn N      in place of the timing: open, play and close N rooms, --rooms at a time, and follow the memory
  --tamper       have one client change its own world, to see the comparison fail
  --json         print the results as JSON
  --help         show this

A room that falls behind plays several ticks for one packet, which is timed as one tick.
All the clients run in this process, which needs a core of its own.
Exits with 1 if a client's world differs or it is cut off, and with 2 on a bad flag or value, or with no redis-server.`;

const FLAGS = {
  rooms: 'value',
  clients: 'value',
  entities: 'value',
  processes: 'value',
  seconds: 'value',
  churn: 'value',
  tamper: 'switch',
  json: 'switch',
  help: 'switch',
} as const;

export type Options = ReturnType<typeof parseOptions>;

export function parseOptions(args: readonly string[]) {
  const { flags, words } = readCommandLine(args, FLAGS);
  if (words.length > 0) throw new UsageError(`${quoted(words[0])} belongs to no flag.`);
  if (flags.churn && flags.seconds) throw new UsageError('--churn runs until its rooms are done: leave out --seconds.');
  return {
    rooms: wholeNumber('rooms', flags.rooms ?? '50', 1, 5000),
    clients: wholeNumber('clients', flags.clients ?? '2', 1, MOST_CLIENTS),
    entities: wholeNumber('entities', flags.entities ?? '200', 50, MOST_ENTITIES),
    processes: wholeNumber('processes', flags.processes ?? '1', 1, 64),
    seconds: wholeNumber('seconds', flags.seconds ?? '10', 1, 86_400),
    churn: flags.churn === undefined ? 0 : wholeNumber('churn', flags.churn, 1, 10_000_000),
    tamper: 'tamper' in flags,
    json: 'json' in flags,
    help: 'help' in flags,
  };
}
