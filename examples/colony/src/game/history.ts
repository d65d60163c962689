import { resource, type World } from 'hookwright';
import { type Timeline, timeline } from 'hookwright/rollback';
import { COMPONENTS, Play } from './components.ts';

const KEPT = 32;

/** Checkpoints `first` to `last` can be gone back to, and the colony has run on from number `at`. */
export const History = resource<{ line: Timeline; first: number; at: number; last: number }>('History');

export function openHistory(world: World): void {
  const line = timeline(world, { frames: KEPT + 1, components: COMPONENTS });
  world.insertResource(History, { line, first: 0, at: 0, last: 0 });
}

export function forgetHistory(world: World): void {
  const history = world.resource(History);
  history.first = history.last = history.at;
}

/** To be called just before each order. */
export function remember(world: World): void {
  const history = world.resource(History);
  history.line.checkpoint(history.at);
  history.last = ++history.at;
  history.first = Math.max(history.first, history.last - KEPT);
}

/** Takes the whole colony, and the ship, back to the moment before the last order. */
export function undo(world: World): void {
  const { line, first, at, last } = world.resource(History);
  if (at === first) return;
  if (at === last) line.checkpoint(at);
  goTo(world, at - 1);
}

export function redo(world: World): void {
  const { at, last } = world.resource(History);
  if (at < last) goTo(world, at + 1);
}

/** A checkpoint has the states too. Whether the game is paused is for the player to say, so that is carried over. */
function goTo(world: World, checkpoint: number): void {
  const history = world.resource(History);
  const play = world.resource(Play);
  const wasPaused = play.next === 'paused';
  history.line.restore(checkpoint);
  history.at = checkpoint;
  if (play.next === 'running' || play.next === 'paused') play.next = wasPaused ? 'paused' : 'running';
}
