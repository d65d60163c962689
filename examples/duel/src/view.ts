import type { Entity } from 'hookwright';
import { effect } from 'hookwright/rollback';
import type { Machine } from './machine.js';
import { arena, COLOURS, disc, glow, label, line, NAMES, type Pen, ring } from './paint.js';
import {
  Body,
  DASH_RECHARGE,
  Fighter,
  FULL_HEALTH,
  Happened,
  HEIGHT,
  Kind,
  Match,
  Phase,
  Pickup,
  ROUNDS_TO_WIN,
  RoundEnded,
  Shot,
  Trail,
  WIDTH,
} from './parts.js';
import type { Sound } from './sound.js';

/** By `Kind`: how many sparks fly, and how far. */
const SPARKS = [3, 5, 8, 14, 22, 14, 70];
const REACH = [4, 5, 9, 13, 16, 11, 48];
const TRAIL_SECONDS = 0.14;

/** Sparks are no entities: they would shift the handles of the simulation. */
interface Burst {
  readonly kind: number;
  readonly x: number;
  readonly y: number;
  readonly colour: string;
  readonly turn: number;
  /** From 0 to 1. */
  age: number;
}

/** Draws one machine's world. */
export class View {
  private readonly pen: Pen;
  private readonly bursts = new Set<Burst>();
  private readonly isCalm = matchMedia('(prefers-reduced-motion: reduce)').matches;
  private verdict = { text: '', colour: '' };
  private shake = 0;
  private seconds = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly machine: Machine,
    sound: Sound | null,
  ) {
    this.pen = canvas.getContext('2d', { alpha: false }) as Pen;
    // At once, on a guess. If the hit turns out to have missed, its sparks and its sound stop.
    effect(machine.match.timeline, Happened, {
      key: ['kind', 'player'],
      play: ({ kind, player, x, y }) => {
        const burst = { kind, x, y, colour: kind === Kind.Parry ? '#ffffff' : COLOURS[player], turn: x + y, age: 0 };
        this.bursts.add(burst);
        if (kind === Kind.Hit || kind === Kind.Knockout) this.shake = kind === Kind.Hit ? 1.2 : 3;
        return { burst, voice: sound?.play(kind) };
      },
      cancel: ({ burst, voice }) => {
        this.bursts.delete(burst);
        voice?.stop();
      },
    });
    // Nobody should be told that they have won, and then that they have not.
    effect(machine.match.timeline, RoundEnded, {
      confirmed: true,
      play: ({ winner, winsMatch }) => {
        const text = winner === 2 ? 'Draw' : `${NAMES[winner]} ${winsMatch ? 'wins the match!' : 'takes the round'}`;
        this.verdict = { text, colour: COLOURS[winner] ?? '#ffffff' };
      },
    });
  }

  draw(seconds: number): void {
    const { pen, canvas } = this;
    const { world } = this.machine;
    const width = Math.max(1, Math.round(canvas.clientWidth * Math.min(2, devicePixelRatio)));
    if (canvas.width !== width) Object.assign(canvas, { width, height: Math.round((width * HEIGHT) / WIDTH) });
    this.seconds = seconds;
    this.shake *= 0.001 ** seconds;
    const jolt = (): number => (this.isCalm ? 0 : this.shake * (Math.random() - 0.5) * (width / WIDTH));
    pen.setTransform(width / WIDTH, 0, 0, width / WIDTH, jolt(), jolt());
    pen.lineCap = 'round';
    arena(pen);
    world.query(Pickup).each((entity) => this.drawPickup(entity));
    pen.globalCompositeOperation = 'lighter';
    world.query(Shot).each((entity) => this.drawShot(entity));
    for (const burst of this.bursts) this.drawBurst(burst);
    pen.globalCompositeOperation = 'source-over';
    world.query(Fighter).each((entity) => this.drawFighter(entity));
    this.drawBanner();
  }

  /** Moves the drawn place of a body towards the simulated one, draws its trail, and returns that place. */
  private follow(entity: Entity, colour: string, width: number): { x: number; y: number } {
    const { world, match } = this.machine;
    const { x, y, vx, vy } = world.get(entity, Body);
    const { points } = world.get(entity, Trail);
    const now = { x: x + vx * match.alpha, y: y + vy * match.alpha, age: 0 };
    const [last] = points;
    if (last !== undefined) {
      const lag = 0.65 ** (60 * this.seconds);
      now.x += lag * (last.x + 60 * this.seconds * vx - now.x);
      now.y += lag * (last.y + 60 * this.seconds * vy - now.y);
    }
    for (const point of points) point.age += this.seconds / TRAIL_SECONDS;
    points.unshift(now);
    while (points[points.length - 1].age >= 1) points.pop();
    this.pen.lineCap = 'butt';
    for (let i = 1; i < points.length; i++) {
      const [from, to] = [points[i - 1], points[i]];
      this.pen.globalAlpha = 0.5 * (1 - to.age);
      line(this.pen, from.x, from.y, to.x, to.y, colour, width * (1 - 0.7 * to.age));
    }
    this.pen.lineCap = 'round';
    this.pen.globalAlpha = 1;
    return now;
  }

  private drawShot(entity: Entity): void {
    const colour = COLOURS[this.machine.world.get(entity, Shot).owner];
    const { x, y } = this.follow(entity, colour, 2);
    glow(this.pen, x, y, 6, colour);
    disc(this.pen, x, y, 1, '#ffffff');
  }

  private drawPickup(entity: Entity): void {
    const { pen } = this;
    const { world, match } = this.machine;
    const { x, y } = world.get(entity, Body);
    const { heals } = world.get(entity, Pickup);
    const colour = heals ? '#6dff9e' : '#ffd75e';
    glow(pen, x, y, 10 + 2 * Math.sin(match.tick / 8), colour);
    ring(pen, x, y, 3.2, colour, 0.5);
    if (heals) for (const side of [0, 1.6]) line(pen, x - side, y + side - 1.6, x + side, y - side + 1.6, colour, 0.8);
    else for (const side of [-1.5, 0, 1.5]) line(pen, x + side / 4, y + 1.5, x + side, y - 1.4, colour, 0.6);
  }

  private drawFighter(entity: Entity): void {
    const { pen } = this;
    const { world } = this.machine;
    const { player, health, aimX, aimY, dash, recharge, shield, spread } = world.get(entity, Fighter);
    const colour = COLOURS[player];
    const edge = (offset: number): number => (player === 0 ? offset : WIDTH - offset);
    for (let i = 0; i < FULL_HEALTH; i++) {
      line(pen, edge(5 + 7 * i), 4.5, edge(9.2 + 7 * i), 4.5, i < health ? colour : `${colour}2a`, 2);
    }
    const wins = world.resource(Match).wins[player];
    for (let i = 0; i < ROUNDS_TO_WIN; i++) disc(pen, edge(5.2 + 4 * i), 9, 1.2, i < wins ? '#ffd75e' : '#ffffff24');
    if (health === 0) return;

    const { x, y } = this.follow(entity, colour, dash > 0 ? 8 : 4);
    glow(pen, x, y, dash > 0 ? 20 : 13, colour);
    line(pen, x, y, x + 5.6 * aimX, y + 5.6 * aimY, spread > 0 ? '#ffd75e' : colour, spread > 0 ? 2.4 : 1.5);
    disc(pen, x, y, 3.6, '#0b0e22');
    ring(pen, x, y, 3.2, shield > 0 ? '#ffffff' : colour, 0.9);
    disc(pen, x, y, 1.6, recharge === 0 ? '#ffffff' : `${colour}88`);
    if (dash > 0) ring(pen, x, y, 6.6, '#ffffff', 0.6);
    else if (recharge > 0) ring(pen, x, y, 5, `${colour}77`, 0.5, 1 - recharge / DASH_RECHARGE);
    if (player === this.machine.player && world.resource(Phase).current === 'ready')
      label(pen, 'YOU', x, y - 9, 4, colour);
  }

  private drawBurst(burst: Burst): void {
    const { pen } = this;
    const { kind, x, y, colour, turn } = burst;
    burst.age += this.seconds / (0.2 + REACH[kind] / 45);
    if (burst.age >= 1) return void this.bursts.delete(burst);
    const reach = REACH[kind] * (1 - (1 - burst.age) ** 3);
    pen.globalAlpha = 1 - burst.age;
    if (kind >= Kind.Dash) ring(pen, x, y, 0.7 * reach, colour, 1.2 * (1 - burst.age));
    for (let i = 0; i < SPARKS[kind]; i++) {
      const far = reach * (0.35 + ((i * 0.618) % 0.65));
      const [dx, dy] = [far * Math.cos(turn + 2.4 * i), far * Math.sin(turn + 2.4 * i)];
      line(pen, x + 0.8 * dx, y + 0.8 * dy, x + dx, y + dy, i % 4 === 0 ? '#ffffff' : colour, 0.5);
    }
    pen.globalAlpha = 1;
  }

  private drawBanner(): void {
    const { world } = this.machine;
    const { current } = world.resource(Phase);
    const { clock } = world.resource(Match);
    const say = (text: string, size: number, colour = '#ffffff'): void =>
      label(this.pen, text, WIDTH / 2, HEIGHT / 2, size, colour);
    if (current === 'result') say(this.verdict.text, 9, this.verdict.colour);
    else if (current === 'ready') say(String(3 - Math.floor(clock / 30)), 22 - (clock % 30) / 4);
    else if (clock < 30) say('Fight!', 12);
    if (current === 'ready') this.verdict = { text: '', colour: '' };
  }
}
