// All that a client may learn. A component that is not listed here never leaves the server.
import { bool, component, entityRef, event, f32, relationship, str, u8, u16, u32 } from 'hookwright';
import { protocol } from 'hookwright/replication';
import { FULL_ENERGY, FULL_HULL } from './rules.js';

export const Position = component('Position', { x: f32, y: f32 });
/** A unit vector. An angle would be interpolated the long way round when it passes π. */
export const Heading = component('Heading', { x: f32.default(1), y: f32 });

/** A line of the scoreboard. It has no position, so everybody sees it, and it outlives its ships. */
export const Player = component('Player', { name: str, hue: u16, score: u32, isBot: bool, isAway: bool });
/** A player's secrets: what it carries, and where it must go to score. */
export const Hold = component('Hold', { gems: u8, vaultX: f32, vaultY: f32 });
/** On a person's player: how many of its inputs wait at the server. */
export const Backlog = component('Backlog', { inputs: u8 });

export const Ship = component('Ship', { hull: u8.default(FULL_HULL) });
export const [FlownBy, Flies] = relationship('FlownBy', 'Flies', { linkedDespawn: true });
/** In units per input. */
export const Velocity = component('Velocity', { x: f32, y: f32 });
export const Gun = component('Gun', { reload: u8, energy: u8.default(FULL_ENERGY) });
export const Shielded = component('Shielded');
export const Bolt = component('Bolt', { hue: u16, shooter: entityRef });
/** On a bolt: how many more of its shooter's inputs it flies for. */
export const Fuse = component('Fuse', { inputs: u8 });
export const Gem = component('Gem');
export const Rock = component('Rock', { radius: f32 });

/** Triggered on a ship, so only those who see the ship hear it. */
export const Hit = event('Hit', { x: f32, y: f32, hue: u16, isFatal: bool });
/** It has no target, so everybody hears it. */
export const Downed = event('Downed', { victim: entityRef, shooter: entityRef });

export const SECRET = [Hold, Backlog, Velocity, Gun, Fuse];
export const REPLICATED = [Position, Heading, Player, Ship, FlownBy, Shielded, Bolt, Gem, Rock, ...SECRET];

export const PROTOCOL = protocol({
  version: 2,
  components: REPLICATED,
  ownerOnly: SECRET,
  predicted: [Position, Heading, Velocity, Gun, Fuse],
  quantize: [
    { component: Position, fields: ['x', 'y'], step: 1 / 16 },
    { component: Heading, fields: ['x', 'y'], step: 1 / 64 },
  ],
  events: [Hit, Downed],
});
