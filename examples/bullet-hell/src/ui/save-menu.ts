import { type App, EcsError } from 'hookwright';
import { loadGame, type Standing, saveGame, standingOf, standingOfSave } from '../game/saves.js';
import type { Banner } from './banner.js';
import { tell, whole } from './page.js';
import { readSave, writeSave } from './storage.js';

/** Save and Load. A save is replaced only when the player has seen what it holds, and has agreed with another button. */
export class SaveMenu {
  /** The banner that asks, while `bytes` wait for the answer. */
  question: (Banner & { bytes: Uint8Array<ArrayBuffer> }) | null = null;
  /** Storage takes its time, and a game that was started meanwhile must not be loaded over. */
  loadWanted = false;
  private work = Promise.resolve();

  constructor(private readonly app: App) {}

  save(): void {
    const standing = standingOf(this.app.world);
    if (standing.lives === 0) {
      tell('A finished game cannot be saved.', 'failure');
      return;
    }
    const bytes = saveGame(this.app.world);
    this.inTurn('save', async () => {
      const old = await readSave();
      if (old === undefined) return store(bytes);
      const hint = `Saved: ${describeSave(old)}\nNow: ${describe(standing)}`;
      this.question = { headline: 'Replace your save?', hint, buttons: ['keep', 'replace'], bytes };
      this.app.timeScale = 0;
    });
  }

  answer(replace: boolean): void {
    if (this.question === null) return;
    const { bytes } = this.question;
    this.question = null;
    if (replace) this.inTurn('save', () => store(bytes));
    else tell('Your old save is kept.');
  }

  load(): void {
    this.loadWanted = true;
    this.inTurn('load', async () => {
      const bytes = await readSave();
      if (!this.loadWanted) return;
      if (bytes === undefined) return tell('There is no saved game yet.');
      loadGame(this.app.world, bytes);
      this.question = null;
      this.app.timeScale = 0;
      tell(`Loaded ${describe(standingOf(this.app.world))}.`, 'success');
    });
  }

  /** One job at a time, so that each sees what the one before it wrote. */
  private inTurn(verb: string, job: () => Promise<void>): void {
    this.work = this.work.then(job).catch((error) => tell(`Cannot ${verb}: ${reasonFor(error)}.`, 'failure'));
  }
}

async function store(bytes: Uint8Array<ArrayBuffer>): Promise<void> {
  await writeSave(bytes);
  tell(`Saved in ${whole.format(Math.ceil(bytes.length / 1000))} kB.`, 'success');
}

function describe({ wave, score, lives }: Standing): string {
  return `wave ${wave}, ${whole.format(score)} points, ${lives} ${lives === 1 ? 'life' : 'lives'}`;
}

function describeSave(bytes: Uint8Array): string {
  try {
    return describe(standingOfSave(bytes));
  } catch {
    return 'a game that cannot be read';
  }
}

function reasonFor(error: unknown): string {
  if (error instanceof EcsError) return 'the saved game is damaged';
  if (error instanceof DOMException && error.name === 'QuotaExceededError') return 'storage is full. Free some space';
  return 'the browser blocks this site’s storage';
}
