const TURN = 2 * Math.PI;

/**
 * A volley is a curve that grows from its turret. Both functions take a place on it, from 0 to 1, so that the same
 * pattern serves ten bullets and ten thousand.
 */
interface Pattern {
  readonly hue: number;
  /** How far each volley is turned from the one before, in radians. */
  readonly twist: number;
  angle(along: number): number;
  speed(along: number): number;
}

const round = (along: number): number => along * TURN;

export const PATTERNS: readonly Pattern[] = [
  // A flower.
  { hue: 0.91, twist: 0.26, angle: round, speed: (along) => 13 + 6 * Math.abs(Math.sin(3 * TURN * along)) },
  // Three spiral arms.
  { hue: 0.08, twist: 0.7, angle: round, speed: (along) => 12 + 10 * ((3 * along) % 1) },
  // A star.
  { hue: 0.76, twist: -0.3, angle: round, speed: (along) => 12 / Math.cos(1.9 * (((5 * along) % 1) - 0.5)) },
  // Two strands, braided.
  { hue: 0.61, twist: 0.2, angle: (along) => 2 * TURN * along, speed: (along) => 16 + 3 * Math.sin(9 * TURN * along) },
];
