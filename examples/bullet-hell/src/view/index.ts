import { type App, PostUpdate, system, Time } from 'hookwright';
import { showGlows } from './glows.js';
import { showModels } from './models.js';
import type { Stage } from './stage.js';

/** Draws the world on `stage`. It must be added before anything is spawned, since it registers hooks. */
export function view(stage: Stage): (app: App) => void {
  const draw = system('draw', (world) => () => stage.draw(world.resource(Time).delta));
  return (app) => {
    app.addSystems(PostUpdate, showModels(app.world, stage.scene), showGlows(app.world, stage.scene), draw);
  };
}
