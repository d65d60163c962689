// Both the main thread and the workers import this module.
import { component, f32, f64, resource } from 'hookwright';
import { job, sharedArray } from 'hookwright/parallel';
import { CELLS, flight } from './flock.js';

export const BOIDS = 50_000;

export const Position = component('Position', { x: f32, y: f32 });
export const Velocity = component('Velocity', { x: f32, y: f32 });

export const GridStarts = resource('GridStarts', () => sharedArray(Int32Array, CELLS + 1));
export const GridBoids = resource('GridBoids', () => sharedArray(Float32Array, 4 * BOIDS));

export const fly = job(
  'fly',
  {
    reads: { starts: GridStarts, boids: GridBoids },
    writes: { position: Position, velocity: Velocity },
    params: { dt: f64 },
    chunkSize: 256,
  },
  ({ starts, boids, position, velocity }) => flight({ starts, boids }, position, velocity),
);
