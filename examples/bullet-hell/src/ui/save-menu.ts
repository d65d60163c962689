import { type App, EcsError } from 'hookwright';
import { restart } from '../game/index.js';
import { loadGame, type Standing, saveGame, standingOf, standingOfSave } from '../game/saves.js';
import { tell, whole } from './page.js';
import type { Questions } from './questions.js';
import { readSave, writeSave } from './storage.js';

/** Save, Load and Restart. A save or a game is replaced only when the player has seen what it holds, and has agreed. */
export class SaveMenu {
  /** Storage takes its time, and a game that was started meanwhile must not be loaded over. */
  private loadWanted = false;
  private work = Promise.resolve();

  constructor(
    private readonly app: App,
    private readonly questions: Questions,
  ) {}

  save(): void {
    const standing = standingOf(this.app.world);
    if (standing.lives === 0) tell('A finished game cannot be saved.', 'failure');
    else this.store(saveGame(this.app.world), standing);
  }

  /** `agreed` is the save that the player has agreed to lose. Another tab may have stored a newer one since. */
  private store(bytes: Uint8Array<ArrayBuffer>, standing: Standing, agreed?: Uint8Array): void {
    this.inTurn('save', async () => {
      const old = await readSave();
      if (old === undefined || (agreed?.length === old.length && agreed.every((byte, k) => byte === old[k]))) {
        await writeSave(bytes);
        return tell(`Saved in ${whole.format(Math.ceil(bytes.length / 1000))} kB.`, 'success');
      }
      this.questions.ask({
        headline: agreed ? 'Replace the newer save?' : 'Replace your save?',
        hint: `Saved: ${describeSave(old)}\nNow: ${describe(standing)}`,
        verb: 'Replace it',
        kept: 'Your old save is kept.',
        agree: () => this.store(bytes, standing, old),
      });
    });
  }

  load(): void {
    const { app } = this;
    this.loadWanted = true;
    this.inTurn('load', async () => {
      const bytes = await readSave();
      if (!this.loadWanted) return;
      if (bytes === undefined) return tell('There is no saved game yet.');
      this.leaveGame('Load your save?', 'Load', `Saved: ${describe(standingOfSave(bytes))}\n`, () => {
        loadGame(app.world, bytes);
        app.timeScale = 0;
        tell(`Loaded ${describe(standingOf(app.world))}.`, 'success');
      });
    });
  }

  restart(): void {
    this.loadWanted = false;
    this.leaveGame('Start again?', 'Restart', '', () => {
      restart(this.app.world);
      this.app.timeScale = 1;
    });
  }

  /** Asks first, unless the game is over. */
  private leaveGame(headline: string, verb: string, hint: string, agree: () => void): void {
    const now = standingOf(this.app.world);
    this.questions.withdraw();
    if (now.lives === 0) agree();
    else
      this.questions.ask({ headline, verb, hint: `${hint}Now: ${describe(now)}`, kept: 'Your game is kept.', agree });
  }

  /** One job at a time, so that each sees what the one before it wrote. */
  private inTurn(verb: string, job: () => Promise<void>): void {
    this.work = this.work.then(job).catch((error) => tell(`Cannot ${verb}: ${reasonFor(error)}.`, 'failure'));
  }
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
