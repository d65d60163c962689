import { startServer } from './server.js';
import { addressOf, settingsFrom } from './settings.js';

const REMEDIES: Record<string, string> = {
  EADDRINUSE: 'Set PORT to a free one.',
  MaxRetriesPerRequestError: 'Redis does not answer at REDIS_URL.',
};

try {
  const settings = settingsFrom(process.env);
  await startServer(settings);
  const sharing = settings.redisUrl ? ', sharing its rooms through Redis' : '';
  console.log(`The arena is at http://${addressOf(settings)}${sharing}. Open it twice to meet yourself.`);
} catch (error) {
  const { message, code, name } = error as NodeJS.ErrnoException;
  console.error(`The arena cannot start: ${message}\n${REMEDIES[code ?? name] ?? ''}`.trim());
  process.exit(1);
}
