import {
  AdditiveBlending,
  type BufferGeometry,
  CircleGeometry,
  Color,
  ExtrudeGeometry,
  Group,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Shape as Outline,
  RingGeometry,
  Vector2,
} from 'three';
import { Shape } from '../game/components.js';
import { SHIELD_RADIUS } from '../game/player.js';

const GAUGE_SEGMENTS = 32;

/** The meshes of one entity. It owns their geometries and materials, which the GPU holds until `dispose`. */
export class Figure {
  readonly group = new Group();
  /** From 1 at a hit down to 0. */
  private glare = 0;
  private readonly parts: Mesh<BufferGeometry, Material>[] = [];
  private readonly hull = new MeshLambertMaterial({ color: 0x59648c });
  private readonly trim = new MeshLambertMaterial({ color: 0x9aa7d1 });
  private readonly light = new MeshBasicMaterial();
  /** A ring that shows health. */
  private gauge: BufferGeometry | undefined;

  constructor(shape: number, hue: number) {
    const { hull, trim, light } = this;
    this.group.name = Object.keys(Shape)[shape];
    light.color = new Color().setHSL(hue, 1, 0.6, 'srgb');

    if (shape === Shape.Fighter) {
      trim.color.set(0xe6eeff);
      this.add(plate('0,1.5 1.3,0.2 1.3,1.8 1.7,0 3,-1.6 3,-2.4 1,-1.5 0,-1.8', 0.2), hull, 8);
      this.add(plate('0,3.2 0.7,0.5 0.8,-1.4 0,-1.9', 0.25), trim, 9);
      this.add(plate('0,-2 0.6,-2.1 0,-4.2', 0), light, 7);
      this.add(new CircleGeometry(0.55, 16), light, 10);
    } else if (shape === Shape.Shield) {
      const film = new MeshBasicMaterial({ color: light.color, blending: AdditiveBlending, transparent: true });
      film.opacity = 0.1;
      this.add(new CircleGeometry(SHIELD_RADIUS, 48), film, 11);
      this.add(new RingGeometry(SHIELD_RADIUS - 0.15, SHIELD_RADIUS, 48), light, 11);
    } else if (shape === Shape.Frigate) {
      this.add(plate('0,2 4,2.2 7,4.5 8,0.5 7,-3.5 5.5,-1.5 0,-1.5', 0.4), hull, 0);
      this.add(plate('0,3.5 1.6,4.2 2.4,1 1.6,-2.5 0,-5.2', 0.5), trim, 1);
      this.add(plate('0,4 1.2,4.8 0,7', 0), light, -1);
      this.addCore(1.5);
    } else if (shape === Shape.Carrier) {
      this.add(plate('0,4 7,4 12,5.5 16,9 17.5,2 16,-3 12,-2 10,-4.5 9,-7 6,-4 0,-3', 0.5), hull, 0);
      this.add(plate('0,6 2,7.5 3.8,6.5 4.6,1 3.6,-4 2.2,-9 1.2,-5.5 0,-6', 0.7), trim, 1);
      this.add(plate('0,2.9 7,2.9 11.5,4.3 11.4,4.6 7,3.3 0,3.3', 0), light, 0.9);
      this.add(plate('0,6 2,8.2 0,11.5', 0), light, -1);
      this.addCore(2.6);
    } else {
      this.add(plate('0,1.6 1.4,0.8 1.4,-0.8 0,-1.6', 0.4), trim, 3);
      this.addCore(1.3);
    }
  }

  flash(): void {
    this.glare = 1;
  }

  /** `health` is from 0 to 1. */
  animate(seconds: number, health: number): void {
    this.gauge?.setDrawRange(0, 6 * Math.ceil(health * GAUGE_SEGMENTS));
    this.glare = Math.max(0, this.glare - 8 * seconds);
    this.hull.emissive.setScalar(0.04 * this.glare);
    this.trim.emissive.setScalar(0.2 * this.glare);
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const { geometry, material } of this.parts) {
      geometry.dispose();
      material.dispose();
    }
  }

  private add(geometry: BufferGeometry, material: Material, height: number): void {
    const mesh = new Mesh(geometry, material);
    mesh.position.z = height;
    this.parts.push(mesh);
    this.group.add(mesh);
  }

  private addCore(radius: number): void {
    this.gauge = new RingGeometry(0.65 * radius, 0.9 * radius, GAUGE_SEGMENTS, 1, Math.PI / 2);
    this.add(new CircleGeometry(radius, 24), new MeshBasicMaterial({ color: 0x0b0d1f }), 5);
    this.add(new CircleGeometry(0.35 * radius, 12), this.light, 6);
    this.add(this.gauge, this.light, 6);
  }
}

/** A bevelled slab, from the right half of its outline. */
function plate(half: string, bevel: number): BufferGeometry {
  const right = half.split(' ').map((point) => new Vector2().fromArray(point.split(',').map(Number)));
  const left = right.slice(1, -1).map(({ x, y }) => new Vector2(-x, y));
  const outline = new Outline([...right, ...left.reverse()]);
  return new ExtrudeGeometry(outline, { depth: 0.1, bevelSize: bevel, bevelThickness: bevel, bevelSegments: 1 });
}
