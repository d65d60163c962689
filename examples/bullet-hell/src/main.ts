import { App } from 'hookwright';
import { CAPACITY } from './game/components.js';
import { game, restart } from './game/index.js';
import { showFailure } from './ui/banner.js';
import { display } from './ui/display.js';
import { input } from './ui/input.js';
import { inspector } from './ui/inspector.js';
import { menu } from './ui/menu.js';
import { arrange, element } from './ui/page.js';
import { view } from './view/index.js';
import { Stage } from './view/stage.js';

function play(stage: Stage): void {
  const app = new App({ capacity: CAPACITY });
  app.addPlugins(game, view(stage), input, display, menu, inspector);
  restart(app.world);
  stop = app.run();
}

function openStage(): Stage | undefined {
  try {
    return new Stage(element('field'));
  } catch {
    showFailure('No WebGL', 'The game needs WebGL 2. Turn on graphics acceleration, or try another browser.');
    return undefined;
  }
}

let stop: (() => void) | undefined;

// Such as a system that throws. The browser puts the error itself in its console.
addEventListener('error', ({ error }) => {
  // With no error it is a notice, or comes from a script that is not the game's.
  if (!error) return;
  stop?.();
  showFailure('The game has stopped', 'Something went wrong. A saved game is not affected.');
});

arrange();
const stage = openStage();
if (stage) play(stage);
