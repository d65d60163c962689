import type { Good, Picture } from '../game/components.ts';
import { type Drawing, drawing, fill, line, oval, shadow } from './drawing.ts';
import { island } from './island.ts';

const settler = (coat: string, skin: string, hair: string): Drawing =>
  drawing(
    [-20, -54, 40, 62],
    shadow(13),
    line('#4a3a35', 6, 'M-4-10V-2M4-10V-2'),
    fill(coat, 'M-11-9C-12-34 12-34 11-9Q0-5-11-9z'),
    line('#00000030', 2.5, 'M-9-14Q0-11 9-14'),
    oval(skin, -11, -15, 3) + oval(skin, 11, -15, 3) + oval(hair, -1, -35, 11.5) + oval(skin, 1, -33, 10, 9.5),
    fill(coat, 'M-12-38C-12-54 12-54 12-38Q0-42-12-38z'),
    line('#fff6e3', 3, 'M-11-38Q0-42 11-38'),
    oval('#33282a', -1, -32, 1.4) + oval('#33282a', 6, -32, 1.4),
  );

const bough = (y: number, half: number, light: string, dark: string): string =>
  fill(light, `M0 ${y - 36}L${half} ${y}Q0 ${y + 10} ${-half} ${y}z`) +
  fill(dark, `M0 ${y - 36}L${half} ${y}Q${half / 2} ${y + 5} 3 ${y + 5}z`);

const boulder =
  fill('#9aa5ad', 'M-26 2l4-22 14-14 20 3 13 17 1 16q-26 10-52 0z') +
  fill('#c3ccd1', 'M-22-20l14-14 20 3-4 13-18 4z') +
  fill('#7b8791', 'M12-31l13 17 1 16q-8 3-16 4l-2-24z');

const shards =
  fill('#9a6be0', 'M-6 0l-15-18 1-12 11 5 9 21z') +
  fill('#7f52cc', 'M4 0l5-22 12-6 1 13-11 16z') +
  fill('#c9a6ff', 'M-6 2l-3-32 9-14 9 14-3 32z') +
  fill('#a97cf0', 'M0-44l9 14-3 32h-6z') +
  line('#fff', 1.6, 'M-5-28l3-6');

const footing =
  fill('#a9b1b5', 'M-36 0v-26h72V0Q0 20-36 0z') +
  fill('#00000020', 'M16-26h20V0q-10 6-20 8z') +
  oval('#d3d8d8', 0, -26, 36, 12) +
  line('#828d94', 1.4, 'M-36-12Q0 8 36-12M-22-16v9M22-16v9M-14-3v10M15-3v10') +
  fill('#6b4630', 'M-8 10V-4a8 8 0 0 1 16 0v14z');

const tower =
  fill('#fff6e3', 'M-27-26l9-98h36l9 98Q0-12-27-26z') +
  fill(
    '#e2574c',
    'M-25.2-46l1.9-20Q0-55 23.3-66l1.9 20Q0-33-25.2-46zM-21.5-86l1.8-20Q0-97 19.7-106l1.8 20Q0-76-21.5-86z',
  ) +
  fill('#00000018', 'M8-124h10l9 98q-7 4-14 5z') +
  fill('#31495a', 'M-4-63v-9a4 4 0 0 1 8 0v9z') +
  oval('#31495a', 0, -123, 26, 8) +
  oval('#4b687c', 0, -126, 26, 7);

const lamp =
  fill('#ffe27a', 'M-13-125v-24h26v24q-13 5-26 0z') +
  oval('#fff', 0, -137, 6) +
  line('#31495a', 2, 'M-13-125v-24M13-125v-24M-25-127v-8Q0-124 25-135v8') +
  fill('#e2574c', 'M-19-148L0-167l19 19q-19 6-38 0z') +
  oval('#31495a', 0, -168, 3);

const building = (...shapes: string[]): Drawing => drawing([-52, -176, 104, 200], shadow(46), ...shapes);

const glow = `<radialGradient id="g" gradientUnits="userSpaceOnUse" cx="0" cy="0" r="420"><stop stop-color="#fff3b8" stop-opacity=".9"/><stop offset="1" stop-color="#ffd45e" stop-opacity="0"/></radialGradient>`;

export const PICTURES: Record<Picture, Drawing> = {
  island,
  red: settler('#e2574c', '#f6cfa6', '#6b4630'),
  blue: settler('#3f7fdb', '#a8704a', '#2b2022'),
  gold: settler('#f0b02f', '#e6b283', '#33282a'),
  violet: settler('#9361d6', '#f9dcc0', '#d1762f'),
  teal: settler('#16a5a0', '#7d5237', '#2b2022'),
  rose: settler('#ef7fae', '#edc196', '#e8cf7a'),
  tree: drawing(
    [-34, -92, 68, 106],
    shadow(26),
    line('#7a5236', 9, 'M0-18V-2'),
    bough(-18, 30, '#35855a', '#276b4c'),
    bough(-36, 24, '#3f9562', '#2e7853'),
    bough(-53, 17, '#4ca56b', '#37865a'),
  ),
  rock: drawing([-34, -38, 68, 54], shadow(30), boulder),
  bush: drawing(
    [-30, -40, 60, 54],
    shadow(26),
    oval('#3b8a4f', -12, -10, 14) + oval('#347c48', 12, -10, 14) + oval('#4b9f58', 0, -20, 17),
    ...[
      [-15, -11],
      [-6, -26],
      [-1, -12],
      [8, -23],
      [16, -9],
    ].map(([x, y]) => oval('#e8415a', x, y, 3.8) + oval('#ffb3bd', x - 1, y - 1, 1.1)),
  ),
  geode: drawing([-30, -48, 60, 62], shadow(26), oval('#6f7486', 0, -1, 21, 9), shards),
  sheep: drawing(
    [-22, -32, 46, 42],
    shadow(16),
    line('#4a3a35', 3.5, 'M-8-8v7M6-8v7'),
    oval('#e9e3d6', -1, -13, 15, 9) +
      oval('#fffaf0', -9, -17, 8) +
      oval('#fffaf0', -1, -20, 8) +
      oval('#fffaf0', 6, -16, 8),
    oval('#4a3a35', 15, -17, 6, 5.5) + oval('#fffaf0', 13, -23, 4, 3) + oval('#fff', 17, -18, 1),
  ),
  camp: drawing(
    [-60, -92, 120, 118],
    shadow(52),
    fill('#c08a55', 'M-36 8v-42h72V8z') + line('#9c6a40', 1.5, 'M-36-2h72M-36-12h72M-36-22h72'),
    fill('#8d979e', 'M18-60v-24h12v24z'),
    fill('#d9694a', 'M-46-28l12-42h68l12 42z') +
      line('#b8503a', 2, 'M-41-42h82M-37-56h74') +
      line('#9e4231', 4, 'M-45-28h90'),
    fill('#5d3c29', 'M-9 8v-20a9 9 0 0 1 18 0V8z') + fill('#ffe27a', 'M-29-18h12v12h-12zM17-18h12v12H17z'),
    fill('#dcae6e', 'M32 14V-3h19v17z') + line('#9c6a40', 1.6, 'M32 14V-3h19v17zl19-17'),
  ),
  site: building(
    oval('#b7a878', 0, 0, 38, 15),
    line('#7a5236', 4, 'M-34 0v-16M34 0v-16M-14 12V-4M14 12V-4M0-8v-54'),
    line('#fff6e3', 1.4, 'M-34-12q8 14 20 11 14 6 28 0 12 3 20-11'),
    fill('#e2574c', 'M2-62l26 9-26 9z'),
  ),
  footing: building(footing),
  tower: building(footing, tower),
  lighthouse: building(footing, tower, lamp),
  beam: drawing(
    [-420, -80, 840, 160],
    glow,
    fill('url(#g)', 'M0 0l420-78v156zM0 0l-420-78v156z'),
    oval('#fff3b870', 0, 0, 24),
  ),
  ship: drawing(
    [-56, -84, 108, 98],
    line('#ffffff90', 3, 'M-52 6q10 4 20 0t20 0 20 0 20 0'),
    line('#5d3c29', 3, 'M0-12v-68M22-16l22-8'),
    fill('#fff6e3', 'M-3-22v-50q-26 20-30 50z') +
      fill('#f1e1c0', 'M4-22v-46q26 18 34 44z') +
      fill('#e2574c', 'M-1-81l-16 4 16 5z'),
    fill('#8a5636', 'M-38-18h76Q32 4 18 6h-44q-10-6-12-24z') + line('#f0b02f', 2.5, 'M-35-11h69'),
  ),
};

export const ICONS: Record<Good, Drawing> = {
  wood: drawing(
    [-24, -24, 48, 48],
    line('#8a5a38', 14, 'M-11-2L12-12M-9 13L14 3'),
    oval('#e9c48c', -12, -2, 7) + oval('#e9c48c', -10, 13, 7),
    oval('#c4965c', -12, -2, 2.5) + oval('#c4965c', -10, 13, 2.5),
  ),
  stone: drawing([-32, -46, 64, 64], boulder),
  berries: drawing(
    [-24, -24, 48, 48],
    fill('#4b9f58', 'M0-8q2-16 18-13Q16-6 0-8z'),
    oval('#c92f49', -1, -2, 9) + oval('#e8415a', -9, 10, 9) + oval('#e8415a', 9, 9, 9),
    oval('#ffb3bd', -11, 7, 2) + oval('#ffb3bd', 7, 6, 2),
  ),
  crystal: drawing([-27, -48, 54, 54], shards),
};
