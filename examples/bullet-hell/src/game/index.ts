import { type App, FixedUpdate, type World } from 'hookwright';
import { Progress } from './components.js';
import { damage } from './damage.js';
import { sendWaves, steerEnemies } from './enemies.js';
import { trackFootprints } from './grid.js';
import { fadeSparks, moveGlows, moveModels } from './motion.js';
import { drainShields, fireShots, landBullets, landShots, spawnPlayer, steerPlayer } from './player.js';
import { fireTurrets } from './turrets.js';

/** The rules. Nothing in this folder knows of three.js or the page, so they also run in Node. */
export function game(app: App): void {
  app
    .addPlugins(damage)
    .addSystems(FixedUpdate, sendWaves, steerPlayer, steerEnemies)
    .addSystems(FixedUpdate, moveModels, moveGlows, trackFootprints)
    .addSystems(FixedUpdate, fireShots, fireTurrets, landShots, landBullets)
    .addSystems(FixedUpdate, drainShields, fadeSparks);
}

/** There is no other clean-up: hooks empty the grid and dispose of the meshes. */
export function restart(world: World): void {
  world.despawnAll();
  Object.assign(world.resource(Progress), { score: 0, wave: 0 });
  spawnPlayer(world);
}
