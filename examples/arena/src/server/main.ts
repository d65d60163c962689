import { startServer } from './server.js';
import { addressOf, settingsFrom } from './settings.js';

try {
  const settings = settingsFrom(process.env);
  await startServer(settings);
  const sharing = settings.redisUrl ? ', sharing its rooms through Redis' : '';
  console.log(`The arena is at http://${addressOf(settings)}${sharing}. Open it twice to meet yourself.`);
} catch (error) {
  const { message, code } = error as NodeJS.ErrnoException;
  console.error(`The arena cannot start: ${message}${code === 'EADDRINUSE' ? '\nSet PORT to a free one.' : ''}`);
  process.exit(1);
}
