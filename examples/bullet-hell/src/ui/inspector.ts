import { type App, accessors, type Entity, NO_ENTITY, onAdd, type World } from 'hookwright';
import { type Inspector, inspect } from 'hookwright/debug';
import { Health, Player, Position } from '../game/components.js';
import { arrange, element, onPress, tell } from './page.js';
import { fieldPoint, type Point } from './pointer.js';

/** How near to a ship's middle a click selects it. */
const REACH = 6;

/** Opens the inspector beside the game. It follows the player's ship, until another is clicked. */
export function inspector({ world }: App): void {
  let panel: Inspector | undefined;

  onPress('inspect', () => {
    panel?.close();
    panel = panel ? undefined : inspect(world, { parent: element('inspector') });
    document.body.classList.toggle('inspecting', panel !== undefined);
    arrange();
    element('inspect').setAttribute('aria-expanded', String(panel !== undefined));
    tell(panel ? 'Press on a ship or a turret to inspect it.' : '');
    for (const player of world.query(Player)) panel?.select(player);
  });

  // After a restart or a load.
  world.observe(onAdd(Player), (_, { entity }) => panel?.select(entity));

  element('field').addEventListener('pointerdown', (event) => {
    const ship = shipNear(world, fieldPoint(event));
    if (ship !== NO_ENTITY) panel?.select(ship);
  });
}

function shipNear(world: World, point: Point): Entity {
  const { x, y } = accessors(world, Position);
  let nearest = NO_ENTITY;
  let least = REACH;
  for (const ship of world.query(Health)) {
    const distance = Math.hypot(x.get(ship) - point.x, y.get(ship) - point.y);
    if (distance < least) [nearest, least] = [ship, distance];
  }
  return nearest;
}
