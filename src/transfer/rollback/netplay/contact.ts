/** As in an App, a longer frame counts as this long. So a machine that is heard less often than this cannot keep up. */
export const MAX_SECONDS = 0.25;

/** How far a direct link may fall behind, in packets' worth. It is trusted again once it has made most of that up. */
const DIRECT_DEBT = 4;

/**
 * How well this machine and another hear each other.
 *
 * Time runs up a debt, and each frame that brings a packet pays off `worth` seconds of it. Silence is the plain case.
 * But a throttled tab, or a link that passes one packet a second, holds the match up as surely, and is never silent for long.
 */
export class Contact {
  /** In seconds, counting packets that came by any route. */
  debt = 0;
  /** Seconds since the last of those. */
  silence = 0;
  /** What it last said, as a bit per player: those whom it does not hear directly, and those whom it would give up on. */
  unheard = 0;
  overdue = 0;
  private directDebt = 0;
  private wasHeard = false;
  private wasHeardDirectly = false;

  constructor(private readonly worth: number) {}

  get isDirect(): boolean {
    return this.directDebt <= this.worth;
  }

  get isSilent(): boolean {
    return this.silence > this.worth;
  }

  hear(isDirect: boolean, unheard: number, overdue: number): void {
    this.wasHeard = true;
    this.wasHeardDirectly ||= isDirect;
    this.unheard = unheard;
    this.overdue = overdue;
  }

  wait(seconds: number): void {
    const { worth } = this;
    this.silence = this.wasHeard ? 0 : this.silence + seconds;
    this.debt = Math.max(0, this.debt + seconds - (this.wasHeard ? worth : 0));
    this.directDebt = Math.max(0, this.directDebt + seconds - (this.wasHeardDirectly ? worth : 0));
    this.directDebt = Math.min(this.directDebt, DIRECT_DEBT * worth);
    this.wasHeard = this.wasHeardDirectly = false;
  }
}
