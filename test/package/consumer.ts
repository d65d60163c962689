// What a declaration can lose on an older compiler with no error of its own.
import { component, f32, vec, World } from 'hookwright';
import { sharedArray } from 'hookwright/parallel';
import { load, save } from 'hookwright/snapshot';

const Body = component('Body', { mass: f32, at: vec(f32, 2) });
const world = new World();
const components = [Body];

export const bytes: Uint8Array = save(world, { components });
export const buffer: ArrayBuffer = save(world, { components }).buffer;
export const mass: Float32Array = world.columns(Body).mass;
export const grid: Int32Array = sharedArray(Int32Array, 4);
load(world, bytes, { components });

// @ts-expect-error it is bytes
export const text: string = save(world, { components });
// @ts-expect-error it is a column
export const column: string = world.columns(Body).mass;
// @ts-expect-error it is a copy of the vector
export const at: string = world.get(world.spawn(Body), Body).at;
// @ts-expect-error it is of the type that was asked for
export const other: Float32Array = sharedArray(Int32Array, 4);
