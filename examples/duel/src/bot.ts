import type { World } from 'hookwright';
import { Body, Button, Fighter, HEIGHT, type Pad, Pickup, Shot, STICK, WIDTH } from './parts.js';
import { lengthOf } from './rules.js';

/** A computer player. It only looks at its machine's world and presses buttons, so it is free to be random. */
export class Bot {
  private circling = 1;
  private untilThought = 0;

  constructor(
    private readonly world: World,
    private readonly player: number,
    private readonly random: () => number = Math.random,
  ) {}

  /** It changes its mind about as often as a person can. */
  play(pad: Pad, seconds: number): void {
    this.untilThought -= seconds;
    if (this.untilThought > 0) return;
    this.untilThought = 0.12 + 0.14 * this.random();
    const { world, player } = this;
    const fighters = [...world.query(Fighter)];
    if (fighters.length < 2) return;
    if (world.get(fighters[0], Fighter).player !== player) fighters.reverse();
    const [me, foe] = fighters.map((entity) => world.get(entity, Body));
    if (this.random() < 0.12) this.circling = -this.circling;

    const distance = lengthOf(foe.x - me.x, foe.y - me.y) || 1;
    const [towardX, towardY] = [(foe.x - me.x) / distance, (foe.y - me.y) / distance];
    const closing = (distance - 50) / 30;
    let x = closing * towardX - this.circling * towardY + (WIDTH / 2 - me.x) / 120;
    let y = closing * towardY + this.circling * towardX + (HEIGHT / 2 - me.y) / 70;
    for (const pickup of world.query(Pickup)) {
      const at = world.get(pickup, Body);
      const away = lengthOf(at.x - me.x, at.y - me.y) || 1;
      x += (2 * (at.x - me.x)) / away;
      y += (2 * (at.y - me.y)) / away;
    }
    const isInDanger = [...world.query(Shot)].some((shot) => {
      const at = world.get(shot, Body);
      return world.get(shot, Shot).owner !== player && lengthOf(at.x + 9 * at.vx - me.x, at.y + 9 * at.vy - me.y) < 11;
    });
    pad.x = Math.round((STICK * x) / (lengthOf(x, y) || 1));
    pad.y = Math.round((STICK * y) / (lengthOf(x, y) || 1));
    pad.buttons = (this.random() < 0.6 ? Button.Fire : 0) | (isInDanger && this.random() < 0.4 ? Button.Dash : 0);
  }
}
