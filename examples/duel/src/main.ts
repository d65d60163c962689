import { Bot } from './bot.js';
import { Controls } from './controls.js';
import { Link } from './link.js';
import { advance, Machine } from './machine.js';
import { Sound } from './sound.js';
import { View } from './view.js';

function all<T extends HTMLElement>(selector: string): T[] {
  return [...document.querySelectorAll<T>(selector)];
}

const link = new Link();
const sound = new Sound();
const syncTest = new URLSearchParams(location.search).has('synctest') ? 4 : 0;
export const machines = [0, 1].map((player) => new Machine(player, link, syncTest));
const canvases = all<HTMLCanvasElement>('canvas');
const views = machines.map((machine, player) => new View(canvases[player], machine, player === 0 ? sound : null));
const bots = machines.map(({ world, player }) => new Bot(world, player));
const isBot = all<HTMLInputElement>('.computer');
const controls = new Controls(canvases, all('.dash'));
controls.onUse = (player) => {
  isBot[player].checked = false;
};
controls.onPress = (player, button) => machines[player].match.tap('buttons', button);

for (const name of ['delay', 'jitter', 'loss'] as const) {
  const [slider] = all<HTMLInputElement>(`#${name}`);
  const apply = (): void => {
    link[name] = slider.valueAsNumber / (name === 'loss' ? 100 : 1000);
    all(`#${name}-value`)[0].textContent = `${slider.value}${name === 'loss' ? '%' : ' ms'}`;
  };
  slider.addEventListener('input', apply);
  apply();
}
// After a click on a control or its label, the arrows and the space bar go back to the game. A key's click has no `detail`.
const releaseKeys = (): void => void setTimeout(() => all('input:focus')[0]?.blur());
addEventListener('pointerup', releaseKeys);
addEventListener('click', ({ detail }) => detail > 0 && releaseKeys());
const [soundBox] = all<HTMLInputElement>('#sound');
soundBox.addEventListener('change', () => sound.setOn(soundBox.checked));

/** The counts of the last second, a quarter of a second apart. */
const readings: { time: number; stats: Machine['match']['stats'][] }[] = [];

function showFigures(time: number): void {
  if (readings.push({ time, stats: machines.map(({ match }) => ({ ...match.stats })) }) > 5) readings.shift();
  const [then] = readings;
  const tick = Math.min(...machines.map(({ match }) => match.confirmed));
  const sums = machines.map(({ checksums }) => checksums.get(tick) ?? 0);
  for (const { player, match } of machines) {
    const show = (name: string, text: string | number): void => {
      all(`.${name}`)[player].textContent = String(text);
    };
    for (const name of ['rollbacks', 'replayed'] as const) {
      show(name, Math.round(((match.stats[name] - then.stats[player][name]) * 1000) / (time - then.time || 1)));
    }
    show('ahead', match.tick - match.confirmed);
    show('checksum', sums[player].toString(16).padStart(8, '0'));
  }
  const isStalled = machines.some(({ match }, player) => match.stats.stalls > then.stats[player].stalls);
  const state = sums[0] !== sums[1] ? 'Out of sync' : isStalled ? 'Waiting' : 'In sync';
  setStatus(`${state} at tick ${tick}`, sums[0] !== sums[1]);
}

function setStatus(text: string, isBad: boolean): void {
  Object.assign(all('#status')[0], { textContent: text, className: isBad ? 'bad' : '' });
}

let lastTime: number | undefined;

function frame(time: number): void {
  const seconds = Math.min(0.25, (time - (lastTime ?? time)) / 1000);
  lastTime = time;
  for (const { player, match } of machines) {
    if (isBot[player].checked) bots[player].play(match.input, seconds);
    else controls.read(player, match.input);
  }
  try {
    advance(machines, link, seconds);
  } catch (error) {
    setStatus((error as Error).message, true);
    throw error;
  }
  for (const view of views) view.draw(seconds);
  if (time - (readings.at(-1)?.time ?? -250) >= 250) showFigures(time);
  requestAnimationFrame(frame);
}

requestAnimationFrame(frame);
