// Runs in the game's page before its own scripts, so that the game needs no back door for tests.
// three.js announces scenes and renderers to its developer tools, and WebGL's buffers are counted at the source.
const probe = { scene: null, renderer: null, buffers: new Set() };
globalThis.probe = probe;

globalThis.__THREE_DEVTOOLS__ = new EventTarget();
globalThis.__THREE_DEVTOOLS__.addEventListener('observe', ({ detail }) => {
  if (detail.isScene) probe.scene ??= detail;
  if (detail.isWebGLRenderer) probe.renderer = detail;
});

const gl = WebGL2RenderingContext.prototype;
const { createBuffer, deleteBuffer } = gl;
gl.createBuffer = function () {
  const buffer = createBuffer.call(this);
  probe.buffers.add(buffer);
  return buffer;
};
gl.deleteBuffer = function (buffer) {
  probe.buffers.delete(buffer);
  deleteBuffer.call(this, buffer);
};

probe.text = (id) => document.getElementById(id).textContent;
probe.number = (id) => Number.parseFloat(probe.text(id).replaceAll(',', ''));
probe.banner = () => (document.getElementById('banner').hidden ? null : probe.text('headline'));
probe.figures = (name) => probe.scene.children.filter((child) => child.name === name);
probe.batches = () => probe.scene.children.filter((child) => child.isInstancedMesh);

probe.frames = async (count) => {
  for (let k = 0; k < count; k++) await new Promise(requestAnimationFrame);
};

/** What is in the scene and on the GPU, once all of it has been drawn. */
probe.holdings = async () => {
  let meshes = 0;
  probe.scene.traverse((object) => {
    object.frustumCulled = false;
    if (object.isMesh) meshes++;
  });
  await probe.frames(2);
  const { memory, programs } = probe.renderer.info;
  const materials = programs.reduce((sum, program) => sum + program.usedTimes, 0);
  return { meshes, geometries: memory.geometries, materials, buffers: probe.buffers.size };
};

/** Everything that the player can see of the game's state. */
probe.state = () => ({
  display: ['entities', 'score', 'wave', 'lives'].map(probe.text),
  glows: probe.batches()[0].count,
  figures: probe.scene.children
    .filter((child) => child.isGroup)
    .map(({ name, position: { x, y } }) => ({ name, x, y }))
    .sort((a, b) => a.name.localeCompare(b.name) || a.x - b.x),
});

/** The elements of `selector` that are shown but cannot be seen whole: cut off, scrolled away, or under another. */
probe.obscured = (selector, root = document) =>
  [...root.querySelectorAll(selector)]
    .filter((element) => element.checkVisibility())
    .filter((element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      const edges = [root.elementFromPoint(left + 1, y), root.elementFromPoint(right - 1, y)];
      edges.push(root.elementFromPoint(x, top + 1), root.elementFromPoint(x, bottom - 1));
      const overflows =
        element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
      return overflows || !edges.every((found) => element.contains(found));
    })
    .map((element) => element.id || element.textContent);

probe.scrolls = () =>
  [document.documentElement, document.getElementById('menu')].some(
    (box) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth,
  );

/** The saved game's bytes, as text. */
probe.saved = async () => {
  const response = await (await caches.open('bullet-hell')).match('save');
  return response && new Uint8Array(await response.arrayBuffer()).join();
};
