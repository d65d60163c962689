import { type Component, NO_ENTITY } from 'hookwright';
import type { Connection } from '../client/connection.js';
import type { Pilot } from '../client/pilot.js';
import type { Input } from '../shared/flight.js';
import { Bolt, FlownBy, Gem, Hold, Player, Position, Rock, Shielded, Ship } from '../shared/protocol.js';
import { ARENA_RADIUS, SIGHT } from '../shared/rules.js';
import { type Poses, poses } from './poses.js';
import * as shapes from './shapes.js';
import { circle, color, type Pen } from './shapes.js';
import { sparks } from './sparks.js';

const NIGHT = '#04060f';
const GRID = 80;
/** Things fade out before the edge of sight, so that none is seen to appear. */
const CLEAR_SIGHT = 0.72 * SIGHT;
const LAST_SIGHT = 0.95 * SIGHT;

/** Draws a client's world. */
export class Scene {
  private readonly connection: Connection;
  private readonly pose: (next: Input) => Poses;
  private readonly camera = { x: 0, y: 0 };
  private readonly drawSparks: (pen: Pen, seconds: number) => void;
  private elapsed = 0;

  constructor(pilot: Pilot) {
    this.connection = pilot.connection;
    this.pose = poses(pilot);
    this.drawSparks = sparks(pilot.connection);
  }

  private each(kind: Component, visit: (slot: number) => void): void {
    this.connection.world.query(kind).each((_, slot) => visit(slot));
  }

  /** `next` is the input that the player is making now. */
  draw(pen: Pen, seconds: number, next: Input): void {
    const { camera } = this;
    const { world, ship, player } = this.connection;
    this.elapsed += seconds;
    const { x, y, angle: angles } = this.pose(next);
    if (ship !== NO_ENTITY) Object.assign(camera, { x: x[world.slotOf(ship)], y: y[world.slotOf(ship)] });

    this.drawFloor(pen);
    const inFog = (kind: Component, draw: (slot: number, angle: number) => void): void => {
      this.each(kind, (slot) => {
        pen.globalAlpha = this.clarityAt(x[slot], y[slot]);
        draw(slot, angles[slot]);
      });
      pen.globalAlpha = 1;
    };
    this.each(Rock, (slot) => {
      const radius = world.columns(Rock).radius[slot];
      pen.globalAlpha = 0.3 + 0.7 * this.clarityAt(x[slot], y[slot]);
      shapes.drawRock(pen, x[slot], y[slot], radius);
    });
    pen.globalAlpha = 1;
    const { gems, vaultX, vaultY } = world.get(player, Hold);
    shapes.drawVault(pen, vaultX, vaultY, this.elapsed);
    inFog(Gem, (slot) => shapes.drawGem(pen, x[slot], y[slot], this.elapsed + slot));
    inFog(Bolt, (slot, angle) => shapes.drawBolt(pen, x[slot], y[slot], angle, world.columns(Bolt).hue[slot]));
    inFog(Ship, (slot, angle) => {
      const entity = world.entityAt(slot);
      const { name, hue } = world.get(world.get(entity, FlownBy).target, Player);
      shapes.drawShip(pen, x[slot], y[slot], angle, hue, this.elapsed);
      if (world.has(entity, Shielded)) shapes.drawShield(pen, x[slot], y[slot], hue);
      shapes.drawLabel(pen, x[slot], y[slot], name, world.get(entity, Ship).hull, hue);
    });
    this.drawSparks(pen, seconds);
    if (gems > 0) shapes.drawCompass(pen, camera.x, camera.y, Math.atan2(vaultY - camera.y, vaultX - camera.x));
  }

  private clarityAt(x: number, y: number): number {
    const distance = Math.hypot(x - this.camera.x, y - this.camera.y);
    return Math.max(0, Math.min(1, (LAST_SIGHT - distance) / (LAST_SIGHT - CLEAR_SIGHT)));
  }

  /** Clears the canvas, and leaves the pen in the arena's units with the camera in the middle. */
  private drawFloor(pen: Pen): void {
    const { x, y } = this.camera;
    const { width, height } = pen.canvas;
    const scale = Math.sqrt(width * height) / (2.3 * SIGHT);
    pen.resetTransform();
    pen.fillStyle = NIGHT;
    pen.fillRect(0, 0, width, height);
    pen.setTransform(scale, 0, 0, scale, width / 2 - x * scale, height / 2 - y * scale);
    const pixelsPerUnit = (scale * pen.canvas.clientWidth) / width;
    pen.font = `600 ${Math.max(16, Math.round(11 / pixelsPerUnit))}px system-ui, sans-serif`;
    pen.textAlign = 'center';

    const light = (inner: string, outer: string): CanvasGradient => {
      const fade = pen.createRadialGradient(x, y, 0.55 * SIGHT, x, y, SIGHT);
      fade.addColorStop(0, inner);
      fade.addColorStop(1, outer);
      return fade;
    };
    pen.save();
    circle(pen, 0, 0, ARENA_RADIUS);
    pen.clip();
    circle(pen, x, y, SIGHT);
    pen.fillStyle = light('#101d45', NIGHT);
    pen.fill();
    pen.beginPath();
    for (let at = -ARENA_RADIUS; at <= ARENA_RADIUS; at += GRID) {
      pen.moveTo(at, -ARENA_RADIUS);
      pen.lineTo(at, ARENA_RADIUS);
      pen.moveTo(-ARENA_RADIUS, at);
      pen.lineTo(ARENA_RADIUS, at);
    }
    pen.strokeStyle = light('#6f9bff2c', '#6f9bff0c');
    pen.lineWidth = 1.5;
    pen.stroke();
    pen.restore();
    circle(pen, 0, 0, ARENA_RADIUS);
    for (const width of [22, 10, 3]) {
      pen.strokeStyle = color(265, 70, 2.4 / width);
      pen.lineWidth = width;
      pen.stroke();
    }
  }

  /** The whole arena, with all that this client knows of it. */
  drawMap(pen: Pen): void {
    const { world, player } = this.connection;
    const { x, y } = world.columns(Position);
    const { width } = pen.canvas;
    const dot = (atX: number, atY: number, radius: number, fill: string): void => {
      circle(pen, atX, atY, radius);
      pen.fillStyle = fill;
      pen.fill();
    };
    pen.reset();
    pen.setTransform(width / 2 / ARENA_RADIUS, 0, 0, width / 2 / ARENA_RADIUS, width / 2, width / 2);
    dot(this.camera.x, this.camera.y, SIGHT, '#6f9bff30');
    this.each(Rock, (slot) => dot(x[slot], y[slot], world.columns(Rock).radius[slot], '#3a4a84'));
    this.each(Gem, (slot) => dot(x[slot], y[slot], 14, color(shapes.GEM_HUE)));
    const { vaultX, vaultY } = world.get(player, Hold);
    dot(vaultX, vaultY, 70, color(shapes.VAULT_HUE));
    this.each(Ship, (slot) => {
      const pilot = world.columns(FlownBy).target[slot];
      dot(x[slot], y[slot], 44, pilot === player ? '#fff' : color(world.get(pilot, Player).hue));
    });
  }
}
