import { type Entity, Without, type World } from 'hookwright';
import type { Peer } from 'hookwright/replication';
import { Eye } from '../game/components.js';
import { shipOf } from '../shared/flight.js';
import { Player, Position, Rock } from '../shared/protocol.js';
import { SIGHT } from '../shared/rules.js';

/** Tells a peer what its player can see now. */
export type Reveal = (peer: Peer, player: Entity) => void;

/** Everybody sees the scoreboard and the rocks. All else is sent only from within `SIGHT` of the player's eye. */
export function fogOfWar(world: World): Reveal {
  const known = [world.query(Player), world.query(Rock)];
  const fogged = world.query(Position, Without(Rock));
  const { x, y } = world.columns(Position);
  const eye = world.columns(Eye);
  return (peer, player) => {
    peer.own(shipOf(world, player));
    for (const query of known) {
      const { slots, count } = query.matches();
      for (let k = 0; k < count; k++) peer.show(world.entityAt(slots[k]));
    }
    const from = world.slotOf(player);
    const { slots, count } = fogged.matches();
    for (let k = 0; k < count; k++) {
      const slot = slots[k];
      const isInSight = (x[slot] - eye.x[from]) ** 2 + (y[slot] - eye.y[from]) ** 2 <= SIGHT * SIGHT;
      if (isInSight) peer.show(world.entityAt(slot));
      else peer.hide(world.entityAt(slot));
    }
  };
}
