import { resource } from 'hookwright';
import { Application, CanvasSource, Container, Graphics, Sprite, Texture } from 'pixi.js';
import { type Drawing, UNITS_PER_METRE } from '../art/drawing.ts';
import { ICONS, PICTURES } from '../art/index.ts';

/** The metres that are always in view, whatever the shape of the canvas, and how far south of the island's middle theirs is. */
const VIEW = { width: 20, height: 18, south: 0.8 };

/** What one entity looks like: its picture, and what it is carrying. */
export class Figure extends Container {
  readonly cargo = new Sprite({ visible: false, scale: 0.55, y: -1.6 });

  constructor(readonly body: Sprite) {
    super();
    this.addChild(body, this.cargo);
    this.cargo.anchor.set(0.5);
  }
}

export interface Scene {
  readonly pixi: Application;
  /** Darkens the sea, which is the page's background. */
  readonly night: Sprite;
  /** In metres. */
  readonly camera: Container;
  /** Holds every figure, and draws the southernmost last. */
  readonly figures: Container;
  readonly bySlot: Figure[];
  /** The pointer over the selected settler, and its path. */
  readonly marks: Graphics;
  readonly textures: Record<keyof typeof PICTURES | keyof typeof ICONS, Texture>;
}

export const Scene = resource<Scene>('Scene');

/** A texture whose size is in metres. */
async function paint({ box: [left, top, width, height], url }: Drawing): Promise<Texture> {
  const image = new Image();
  image.src = url;
  await image.decode();
  const sharpness = width > 500 ? 2 : 4;
  const canvas = Object.assign(document.createElement('canvas'), {
    width: width * sharpness,
    height: height * sharpness,
  });
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const source = new CanvasSource({
    resource: canvas,
    resolution: sharpness * UNITS_PER_METRE,
    autoGenerateMipmaps: true,
  });
  return new Texture({ source, defaultAnchor: { x: -left / width, y: -top / height } });
}

export async function createScene(): Promise<Scene> {
  const pixi = new Application();
  const resolution = Math.min(2, devicePixelRatio);
  await pixi.init({ autoStart: false, backgroundAlpha: 0, antialias: false, resolution, preference: 'webgl' });
  const drawings = Object.entries({ ...PICTURES, ...ICONS });
  const textures = Object.fromEntries(await Promise.all(drawings.map(async ([name, one]) => [name, await paint(one)])));
  const night = pixi.stage.addChild(new Sprite({ texture: Texture.WHITE, tint: '#1c1747', alpha: 0 }));
  const camera = pixi.stage.addChild(new Container());
  const figures = camera.addChild(new Container({ sortableChildren: true }));
  const marks = camera.addChild(new Graphics());
  return { pixi, night, camera, figures, bySlot: [], marks, textures };
}

/** The canvas covers the page, so that the beam is never cut off. The island is fitted into `field`. */
export function resize({ pixi, camera, night }: Scene, field: DOMRect): void {
  const scale = Math.min(field.width / VIEW.width, field.height / VIEW.height);
  pixi.renderer.resize(innerWidth, innerHeight);
  night.setSize(innerWidth, innerHeight);
  camera.scale.set(scale);
  camera.position.set(field.x + field.width / 2, field.y + field.height / 2 - VIEW.south * scale);
  pixi.render();
}
