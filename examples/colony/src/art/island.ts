import { drawing, fill, line, oval } from './drawing.ts';

/** A wavy ellipse. Those of one `phase` run alongside each other, as a beach and its shallows do. */
function coast(rx: number, ry: number, drop = 0, phase = 0): string {
  const points = Array.from({ length: 120 }, (_, k) => {
    const angle = (k / 60) * Math.PI;
    const wave = 1 + 0.03 * Math.sin(5 * angle + 1) + 0.02 * Math.sin(3 * angle) + 0.011 * Math.sin(11 * angle + phase);
    return `${(Math.cos(angle) * rx * wave).toFixed(1)} ${(Math.sin(angle) * ry * wave + drop).toFixed(1)}`;
  });
  return `M${points.join('L')}z`;
}

/** Tufts and flowers, on a sunflower's spiral. */
const meadow = Array.from({ length: 90 }, (_, k) => {
  const out = Math.sqrt((k + 6) / 96);
  const x = Math.round(Math.cos(k * 2.4) * out * 305 + Math.sin(k * 7) * 9);
  const y = Math.round(Math.sin(k * 2.4) * out * 225 + Math.cos(k * 5) * 9);
  if (k % 4 !== 0) return line('#5da556', 1.6, `M${x} ${y}l-3-5M${x + 2} ${y}v-7M${x + 4} ${y}l3-5`);
  return oval(k % 8 === 0 ? '#fff8e0' : '#ffd9e0', x, y, 3) + oval('#f4b942', x, y, 1.2);
});

export const island = drawing(
  [-450, -360, 900, 740],
  fill('#5fd0cf30', coast(420, 335, 8, 4)),
  fill('#7fe0d560', coast(394, 312, 8, 2)),
  fill('#f0fffbd0', coast(373, 291, 7, 3)),
  fill('#d9b878', coast(366, 283, 7)),
  fill('#f3dda4', coast(364, 282)),
  fill('#54954f', coast(337, 254, 2, 2)),
  fill('#7dbf62', coast(337, 254, -5, 2)),
  oval('#6fb45c', -165, -85, 135, 88),
  oval('#8aca6b', 60, -60, 90, 52),
  oval('#9cbd78', 232, 50, 84, 62),
  oval('#8aca6b', -150, 140, 92, 52),
  line('#cdbd83', 17, 'M0 30C90 10 90-90 180-135'),
  oval('#cdbd83', -12, 42, 78, 46),
  ...meadow,
);
