import { job } from 'hookwright/parallel';
import { Position, Velocity } from '../../examples/boids/jobs.js';

export const empty = job('empty', { reads: { velocity: Velocity }, writes: { position: Position } }, () => () => {});
