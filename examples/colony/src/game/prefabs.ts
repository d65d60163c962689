import { bundle, type Part } from 'hookwright';
import {
  Camp,
  Deposit,
  type Good,
  Grazes,
  Invitation,
  Legs,
  Lighthouse,
  Look,
  type Picture,
  Position,
  Settler,
  Ship,
  Solid,
  Storey,
} from './components.ts';

const thing = (picture: Picture, radius: number, moves = false): Part =>
  bundle(Position, Look({ picture }), Solid({ radius, moves }));

const deposit = (picture: Picture, good: Good, seconds: number): Part =>
  bundle(thing(picture, 0.4), Deposit({ good, seconds }));

/** What a level's entities start from. */
export const PREFABS = {
  island: bundle(Position, Look({ picture: 'island' })),
  ship: bundle(Position, Look({ picture: 'ship' }), Ship),
  camp: bundle(thing('camp', 0.95), Camp),
  lighthouse: bundle(thing('site', 0.9), Lighthouse),
  beam: bundle(Position, Look({ picture: 'beam' })),
  settler: bundle(thing('red', 0.28, true), Legs({ speed: 2 }), Settler({ carries: 4 })),
  sheep: bundle(thing('sheep', 0.3, true), Legs({ speed: 0.6 }), Grazes),
  tree: deposit('tree', 'wood', 1.7),
  rock: deposit('rock', 'stone', 2.3),
  bush: deposit('bush', 'berries', 0.9),
  geode: deposit('geode', 'crystal', 3.8),
  invitation: Invitation,
  storey: Storey,
};
