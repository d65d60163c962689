import { NO_ENTITY } from 'hookwright';
import { addLag } from '../client/lag.js';
import { Pilot } from '../client/pilot.js';
import { listenToControls } from './controls.js';
import { byId } from './dom.js';
import { Hud } from './hud.js';
import { lagButton } from './lag-button.js';
import { openLobby } from './lobby.js';
import { Scene } from './scene.js';
import type { Pen } from './shapes.js';

const field = byId<HTMLCanvasElement>('field');
const pen = field.getContext('2d') as Pen;
const mapPen = byId<HTMLCanvasElement>('map').getContext('2d') as Pen;
const controls = listenToControls(field);
const lag = lagButton(byId('lag'));
let game: { pilot: Pilot; scene: Scene; hud: Hud } | null = null;

openLobby((connection) => {
  const pilot = connection && new Pilot(connection);
  game = pilot && { pilot, scene: new Scene(pilot), hud: new Hud(pilot) };
  if (connection) addLag(connection.room, lag);
  // What was tapped in the lobby is not for the ship.
  controls.take();
});

let lastFrame = 0;
requestAnimationFrame(function frame(now: number): void {
  requestAnimationFrame(frame);
  const milliseconds = now - lastFrame;
  lastFrame = now;
  game?.pilot.update(milliseconds, controls.take);
  if (!game || game.pilot.connection.player === NO_ENTITY) return;
  const density = Math.min(2, devicePixelRatio);
  const [width, height] = [Math.round(innerWidth * density), Math.round(innerHeight * density)];
  if (field.width !== width || field.height !== height) Object.assign(field, { width, height });
  game.scene.draw(pen, Math.min(0.25, milliseconds / 1000), controls.peek());
  game.scene.drawMap(mapPen);
  game.hud.update();
});
