import { type Entity, type System, system, type World } from 'hookwright';
import { lengthOf } from '../shared/bodies.js';
import { FlownBy, Gem, Hold, Player, Position, Ship } from '../shared/protocol.js';
import { FULL_HOLD, VAULT_RADIUS } from '../shared/rules.js';
import { Drift } from './components.js';
import { openPoint, type Point, pointInRing } from './places.js';
import { moveVault } from './players.js';

const REACH = 34;
/** Slots that spilled gems leave free, for the bolts and ships of a full room. */
const RESERVE = 128;

function spawnGem(world: World, at: Point): void {
  world.spawn(Gem, Position(at), Drift(pointInRing(0.3, 1.2)));
}

export function spillGems(world: World, count: number, at: Point): void {
  for (let k = 0; k < count && world.entityCount < world.capacity - RESERVE; k++) {
    const offset = pointInRing(10, 70);
    spawnGem(world, { x: at.x + offset.x, y: at.y + offset.y });
  }
}

/** Adds gems while the world has fewer than this many entities. */
export function sowGems(entities: number): System {
  return system('sowGems', (world) => () => {
    while (world.entityCount < entities) spawnGem(world, openPoint(world, REACH));
  });
}

/** A ship picks up the gems that it touches, and scores them at its player's vault, which then moves. */
export const collectGems = system('collectGems', (world) => {
  const ships = world.query(Ship);
  const gems = world.query(Gem);
  const { target: pilots } = world.columns(FlownBy);
  const { x, y } = world.columns(Position);
  const { score } = world.columns(Player);
  const hold = world.columns(Hold);

  function collect(_: Entity, ship: number): void {
    const pilot = world.slotOf(pilots[ship]);
    if (hold.gems[pilot] > 0 && lengthOf(x[ship] - hold.vaultX[pilot], y[ship] - hold.vaultY[pilot]) < VAULT_RADIUS) {
      score[pilot] += hold.gems[pilot];
      hold.gems[pilot] = 0;
      moveVault(world, pilots[ship]);
    }
    const { slots, count } = gems.matches();
    const [atX, atY] = [x[ship], y[ship]];
    for (let k = 0; k < count; k++) {
      const dx = x[slots[k]] - atX;
      if (Math.abs(dx) > REACH || lengthOf(dx, y[slots[k]] - atY) > REACH || hold.gems[pilot] === FULL_HOLD) continue;
      hold.gems[pilot]++;
      world.commands.despawn(world.entityAt(slots[k]));
    }
    // Before the next ship can take the same gem.
    world.flush();
  }
  return () => ships.each(collect);
});
