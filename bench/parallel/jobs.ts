import { component, f32 } from 'hookwright';
import { job } from 'hookwright/parallel';

export const Position = component('Position', { x: f32, y: f32 });
export const Heading = component('Heading', { angle: f32 });

export const empty = job('empty', { reads: { at: Position }, writes: { heading: Heading } }, () => () => {});

export const face = job('face', { reads: { at: Position }, writes: { heading: Heading } }, ({ at, heading }) => {
  return (slots, from, to) => {
    for (let k = from; k < to; k++) heading.angle[slots[k]] = Math.atan2(at.y[slots[k]], at.x[slots[k]]);
  };
});
