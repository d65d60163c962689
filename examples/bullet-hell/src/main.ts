import { App } from 'hookwright';
import { game, restart } from './game/index.js';
import { display } from './ui/display.js';
import { input } from './ui/input.js';
import { menu } from './ui/menu.js';
import { element, show } from './ui/page.js';
import { view } from './view/index.js';
import { Stage } from './view/stage.js';

// Such as a browser with no WebGL, or a system that throws, which stops `app.run`.
addEventListener('error', (event) => show('status', event.message));

const app = new App({ capacity: 120_000 });
app.addPlugins(game, view(new Stage(element('field'))), input, display, menu);
restart(app.world);
app.run();
