import { type System, system, Time, type World } from 'hookwright';
import {
  AdditiveBlending,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  PlaneGeometry,
  type Scene,
  ShaderMaterial,
} from 'three';
import { Glow, Position, Velocity } from '../game/components.js';

/** Draws every bullet, shot and spark as one `InstancedMesh`. The resulting system fills it from the columns. */
export function showGlows(world: World, scene: Scene): System {
  // Four floats an instance, where a matrix and a colour would be nineteen.
  const data = new Float32Array(4 * world.capacity);
  const attribute = new InstancedBufferAttribute(data, 4).setUsage(DynamicDrawUsage);
  const mesh = new InstancedMesh(new PlaneGeometry(2, 2).setAttribute('glow', attribute), material(), world.capacity);
  mesh.count = 0;
  mesh.frustumCulled = false;
  scene.add(mesh);

  return system('placeGlows', () => {
    const time = world.resource(Time);
    const glows = world.query(Glow);
    const { x, y } = world.columns(Position);
    const { x: vx, y: vy } = world.columns(Velocity);
    const { radius, hue } = world.columns(Glow);

    return () => {
      // Frames fall between fixed steps, so things are drawn part of the way through their last step.
      const offset = (time.alpha - 1) * time.step;
      const { slots, count } = glows.matches();
      for (let k = 0; k < count; k++) {
        const slot = slots[k];
        data[4 * k] = x[slot] + vx[slot] * offset;
        data[4 * k + 1] = y[slot] + vy[slot] * offset;
        data[4 * k + 2] = radius[slot];
        data[4 * k + 3] = hue[slot];
      }
      mesh.count = count;
      if (count === 0) return;
      attribute.addUpdateRange(0, 4 * count);
      attribute.needsUpdate = true;
    };
  });
}

function material(): ShaderMaterial {
  return new ShaderMaterial({
    blending: AdditiveBlending,
    transparent: true,
    depthWrite: false,
    vertexShader: `
      attribute vec4 glow; // x, y, radius, hue
      varying vec2 corner;
      varying vec3 colour;
      varying float core;
      void main() {
        corner = position.xy;
        colour = 0.08 + 0.92 * clamp(abs(mod(6.0 * glow.w + vec3(0.0, 4.0, 2.0), 6.0) - 3.0) - 1.0, 0.0, 1.0);
        // Small bullets come in crowds, so they go behind the ships, and have no white core to wash their colour out.
        core = smoothstep(0.12, 0.55, glow.z);
        gl_Position = projectionMatrix * vec4(glow.xy + 2.4 * glow.z * corner, glow.z > 0.3 ? 6.5 : -5.0, 1.0);
      }`,
    fragmentShader: `
      varying vec2 corner;
      varying vec3 colour;
      varying float core;
      void main() {
        float away = length(corner);
        float halo = max(0.0, 1.0 - away);
        float body = 1.0 - smoothstep(0.3, 0.44, away);
        float centre = 1.0 - smoothstep(0.16, 0.32, away);
        gl_FragColor = vec4(colour * (halo * halo + 0.6 * body) + core * centre, 0.75 + 0.25 * core);
      }`,
  });
}
