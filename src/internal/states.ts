import type { Entity } from '../core/api/entity.js';
import { stateOf } from '../core/world/world.js';
import { Phase } from '../gameplay/app/cursor.js';
import type { Machine } from '../gameplay/app/machine.js';
import { isMachine } from '../gameplay/app/states.js';
import type { Core } from './core.js';

export { isMachine };

/** Gives a machine a decoded state. `isCarried` tells the entities that come with it from the world's own. */
export function carryState(core: Core, machine: Machine, value: unknown, isCarried: (entity: Entity) => boolean): void {
  machine.carry(stateOf(core.world), value, isCarried);
}

/** Makes a world the client of a resource. A machine then runs no stage, even ahead of the first packet. */
export function followResource(core: Core, { owner }: { owner: object }): void {
  if (isMachine(owner)) owner.cursorIn(stateOf(core.world)).phase = Phase.Entered;
}
