import type { App } from 'hookwright';
import { type Inspector, inspect } from 'hookwright/debug';
import { Player, Settings } from '../game/components.js';
import { restart } from '../game/index.js';
import { loadGame, saveGame } from '../game/saves.js';
import { element, show } from './page.js';

const CACHE = 'bullet-hell';
const LIMITS = [250, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];

/** The side panel's controls. They act between frames, where the world may be changed directly. */
export function menu(app: App): void {
  const { world } = app;
  const settings = world.resource(Settings);

  const limit = element<HTMLInputElement>('limit');
  limit.max = String(LIMITS.length - 1);
  const readLimit = (): void => {
    settings.bulletLimit = LIMITS[limit.valueAsNumber];
    limit.ariaValueText = String(settings.bulletLimit);
    show('limit-shown', settings.bulletLimit);
  };
  limit.addEventListener('input', readLimit);
  readLimit();

  const invincible = element<HTMLInputElement>('invincible');
  invincible.addEventListener('change', () => {
    settings.invincible = invincible.checked;
  });

  action('pause', 'KeyP', () => {
    app.timeScale = app.timeScale === 0 ? 1 : 0;
  });
  action('restart', 'KeyR', () => {
    restart(world);
    app.timeScale = 1;
  });

  // The Cache API keeps bytes as they are, and has room for far more of them than localStorage.
  action('save', 'KeyK', async () => {
    const bytes = saveGame(world);
    await (await caches.open(CACHE)).put('save', new Response(bytes));
    return `Saved in ${Math.ceil(bytes.length / 1000)} kB.`;
  });
  action('load', 'KeyL', async () => {
    const saved = await (await caches.open(CACHE)).match('save');
    if (saved === undefined) return 'There is no saved game yet.';
    loadGame(world, await saved.arrayBuffer());
    app.timeScale = 0;
    return 'Loaded.';
  });

  let inspector: Inspector | undefined;
  action('inspect', 'KeyI', () => {
    inspector?.close();
    inspector = inspector ? undefined : inspect(world, { parent: element('inspector') });
    for (const player of world.query(Player)) inspector?.select(player);
  });

  // A control that was used with the pointer gives the keyboard back to the game.
  for (const control of document.querySelectorAll<HTMLElement>('aside button, aside input')) {
    control.addEventListener('click', (event) => event.detail > 0 && control.blur());
  }
}

/** Binds a button and its key. What `run` returns or throws goes to the status line. */
function action(id: string, key: string, run: () => undefined | Promise<string>): void {
  const act = async (): Promise<void> => {
    try {
      show('status', (await run()) ?? '');
    } catch (error) {
      show('status', error instanceof Error ? error.message : String(error));
    }
  };
  element(id).addEventListener('click', act);
  addEventListener('keydown', (event) => {
    if (event.code === key && !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey) act();
  });
}
