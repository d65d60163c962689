// The shapes and the shaders. A model faces +x, with z up.
import { BoxGeometry, type BufferGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

const box = (length: number, width: number, height: number, ahead = 0): BufferGeometry =>
  new BoxGeometry(length, width, height).translate(ahead, 0, height / 2);

export const HAZE = '#15191f';

export interface Look {
  shape(): BufferGeometry;
  /** A GLSL expression of `tint`, and of `light`, which is from 0 to 1. */
  readonly colour: string;
}

const ARMY = '(tint > 0. ? vec3(1., .36, .24) : vec3(.25, .62, 1.)) * (.15 + .65 * abs(tint)) * (.4 + .6 * light)';

export const LOOKS = {
  hulls: { shape: () => box(2.4, 1.5, 0.7), colour: `${ARMY} * .85` },
  turrets: { shape: () => mergeGeometries([box(1.1, 0.95, 0.5), box(1.5, 0.2, 0.35, 1.2)]), colour: `${ARMY} * 1.25` },
  shots: { shape: () => box(2, 0.16, 0.16), colour: 'vec3(1., .7 + tint, .3 + tint)' },
} satisfies Record<string, Look>;

export const vertexShader = ({ colour }: Look): string => `
  attribute float tint;
  varying vec3 shade;
  void main() {
    float light = .5 + .5 * dot(mat3(instanceMatrix) * normal, vec3(.3, -.45, .84));
    shade = ${colour};
    gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1.);
  }`;

export const FRAGMENT_SHADER = `
  varying vec3 shade;
  void main() { gl_FragColor = vec4(shade, 1.); }`;
