import { NO_ENTITY } from 'hookwright';
import { type Connection, join, rejoin } from '../client/connection.js';
import { TICKS_PER_SECOND } from '../shared/rules.js';
import { listenToControls } from './controls.js';
import { byId, setText } from './dom.js';
import { Hud } from './hud.js';
import { Scene } from './scene.js';
import type { Pen } from './shapes.js';

/** In `sessionStorage`, only from leaving the page until the next load: a copy of an open tab must not take its seat. */
const TOKEN = 'arena-seat';

const field = byId<HTMLCanvasElement>('field');
const pen = field.getContext('2d') as Pen;
const mapPen = byId<HTMLCanvasElement>('map').getContext('2d') as Pen;
const readInput = listenToControls(field);
const endpoint = new URL('.', location.href).href;
let game: { connection: Connection; scene: Scene; hud: Hud } | null = null;

function showLobby(problem: string): void {
  game = null;
  byId('hud').hidden = true;
  byId('lobby').hidden = false;
  byId<HTMLButtonElement>('play').disabled = false;
  setText('problem', problem);
  byId('name').focus();
}

function play(connection: Connection): void {
  game = { connection, scene: new Scene(connection), hud: new Hud(connection) };
  byId('lobby').hidden = true;
  byId('hud').hidden = false;
  // The address is now an invitation to this room.
  history.replaceState(null, '', `#${connection.room.roomId}`);
  connection.room.onLeave(() => {
    if (connection.error) console.error(connection.error);
    showLobby(connection.error ? 'This page does not match the server. Reload it.' : 'The connection was lost.');
  });
}

byId('lobby').addEventListener('submit', (event) => {
  event.preventDefault();
  byId<HTMLButtonElement>('play').disabled = true;
  const name = byId<HTMLInputElement>('name').value;
  const room = /^#([\w-]+)$/.exec(location.hash)?.[1];
  const anyRoom = (): Promise<Connection> => join(endpoint, { name });
  // A room that we were invited to may be full or gone.
  const joining = room ? join(endpoint, { name, room }).catch(anyRoom) : anyRoom();
  joining.then(play, (error: Error) => showLobby(`Could not join: ${error.message}`));
});

addEventListener('pagehide', () => {
  if (game) sessionStorage.setItem(TOKEN, game.connection.room.reconnectionToken);
});

// By a timer, which also runs in a hidden tab, so that the release of the keys is sent.
setInterval(() => {
  const input = readInput();
  game?.connection.steer(input);
}, 1000 / TICKS_PER_SECOND);

let lastFrame = 0;
requestAnimationFrame(function frame(now: number): void {
  requestAnimationFrame(frame);
  const seconds = Math.min(0.25, (now - lastFrame) / 1000);
  lastFrame = now;
  if (!game || game.connection.player === NO_ENTITY) return;
  const density = Math.min(2, devicePixelRatio);
  const [width, height] = [Math.round(innerWidth * density), Math.round(innerHeight * density)];
  if (field.width !== width || field.height !== height) Object.assign(field, { width, height });
  game.scene.draw(pen, seconds);
  game.scene.drawMap(mapPen);
  game.hud.update();
});

const token = sessionStorage.getItem(TOKEN);
sessionStorage.removeItem(TOKEN);
if (token) {
  byId('lobby').hidden = true;
  rejoin(endpoint, token).then(play, () => showLobby(''));
} else showLobby('');
