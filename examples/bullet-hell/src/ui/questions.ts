import type { App } from 'hookwright';
import type { Banner } from './banner.js';
import { tell } from './page.js';

/** The second tap of a double one, or a tap meant for the banner before, comes sooner than this. */
const PAUSE_MS = 700;

export interface Question {
  readonly headline: string;
  readonly hint: string;
  /** What the button that agrees says. */
  readonly verb: string;
  /** For the status line, if the player declines. */
  readonly kept: string;
  agree(): void;
}

/** Asks before a game or a save is lost, with the game paused. Only another button agrees, and not at once. */
export class Questions {
  private open: Question | null = null;
  private askedAt = 0;

  constructor(private readonly app: App) {}

  ask(question: Question): void {
    this.open = question;
    this.askedAt = performance.now();
    this.app.timeScale = 0;
  }

  get banner(): Banner | null {
    return this.open && { ...this.open, buttons: ['keep', 'replace'] };
  }

  /** Whether the player has had time to read it. */
  get isReady(): boolean {
    return performance.now() - this.askedAt >= PAUSE_MS;
  }

  answer(agrees: boolean): void {
    const { open } = this;
    if (open === null || (agrees && !this.isReady)) return;
    this.open = null;
    if (agrees) open.agree();
    else tell(open.kept);
  }

  withdraw(): void {
    this.open = null;
  }
}
