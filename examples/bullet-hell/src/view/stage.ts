import {
  AmbientLight,
  DirectionalLight,
  Mesh,
  OrthographicCamera,
  PlaneGeometry,
  Scene,
  ShaderMaterial,
  WebGLRenderer,
} from 'three';
import { HALF_HEIGHT, HALF_WIDTH } from '../game/components.js';

/** The renderer, and a scene with what belongs to no entity: the lights and the sky. */
export class Stage {
  readonly scene = new Scene();
  private readonly renderer: WebGLRenderer;
  private readonly camera = new OrthographicCamera(-HALF_WIDTH, HALF_WIDTH, HALF_HEIGHT, -HALF_HEIGHT, -50, 50);
  private readonly scroll = { value: 0 };

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    const sun = new DirectionalLight(0xffffff, 2.6);
    sun.position.set(-0.6, 0.9, 0.7);
    this.scene.add(sun, new AmbientLight(0x8fa4ff, 0.7), sky(this.scroll));

    new ResizeObserver(() => {
      this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
      this.renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
      this.draw(0);
    }).observe(canvas);
  }

  draw(seconds: number): void {
    this.scroll.value = (this.scroll.value + seconds) % 1000;
    this.renderer.render(this.scene, this.camera);
  }
}

function sky(scroll: { value: number }): Mesh {
  const material = new ShaderMaterial({
    uniforms: { scroll },
    depthWrite: false,
    vertexShader: `
      varying vec2 at;
      void main() {
        at = position.xy;
        gl_Position = projectionMatrix * vec4(at, -40.0, 1.0);
      }`,
    fragmentShader: `
      uniform float scroll;
      varying vec2 at;

      // One star in each square of a grid.
      float stars(vec2 point, float spacing) {
        vec2 square = floor(point / spacing);
        vec3 random = fract(square.xyx * vec3(0.1731, 0.2377, 0.3119));
        random = fract(random * dot(random, random.yzx + 47.3) * 19.7);
        float away = length(point - (square + 0.1 + 0.8 * random.xy) * spacing);
        return random.z * max(0.0, 1.0 - away / 0.2);
      }

      void main() {
        float haze = max(0.0, 1.0 - length(at - vec2(0.0, 30.0)) / 95.0);
        vec3 colour = vec3(0.012, 0.016, 0.045) + haze * haze * vec3(0.08, 0.045, 0.17);
        float light = stars(at + vec2(0.0, 2.0 * scroll), 6.0) + stars(at + vec2(200.0, 6.0 * scroll), 13.0);
        gl_FragColor = vec4(colour + light * vec3(0.4, 0.45, 0.6), 1.0);
      }`,
  });
  return new Mesh(new PlaneGeometry(2 * HALF_WIDTH, 2 * HALF_HEIGHT), material);
}
