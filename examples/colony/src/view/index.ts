import { type App, PostUpdate } from 'hookwright';
import { Sprite } from 'pixi.js';
import { Look } from '../game/components.ts';
import { createScene, Figure, Scene } from './scene.ts';
import { dim, pose, render } from './systems.ts';

/** Gives each `Look` a figure, however it arrives or leaves: by a level, a load, an undo or a quit. */
export async function view(app: App): Promise<void> {
  const scene = await createScene();
  const { figures, bySlot, textures } = scene;
  app.world.insertResource(Scene, scene);
  app.world.registerHooks(Look, {
    onInsert(_, { slot, columns }) {
      bySlot[slot] = figures.addChild(new Figure(new Sprite(textures[columns.picture[slot]])));
    },
    onReplace(_, { slot }) {
      bySlot[slot].destroy({ children: true });
      delete bySlot[slot];
    },
  });
  app.addSystems(PostUpdate, pose, dim, render);

  import.meta.hot?.accept('./systems.ts', (edited) => {
    for (const replacement of Object.values(edited ?? {})) app.replaceSystem(replacement);
  });
}
