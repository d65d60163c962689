// Mounts every listing of docs/react.md, which the test puts beside this file.
import { Canvas } from '@react-three/fiber';
import { App, system, Update } from 'hookwright';
import { useComponent, WorldProvider } from 'hookwright/react';
import { createElement, StrictMode } from 'react';
import { createRoot, hydrateRoot } from 'react-dom/client';
import { renderToString } from 'react-dom/server';
import { Clock } from './Clock.tsx';
import * as components from './components.ts';
import { DamageTaken } from './DamageTaken.tsx';
import { Hud } from './Hud.tsx';
import { Items } from './Items.tsx';
import { Page } from './Page.tsx';
import { Run } from './Run.jsx';

const { Bag, Game, Unit } = components;
const newElement = (id) => document.body.appendChild(Object.assign(document.createElement('div'), { id }));

function newGame() {
  const app = new App({ capacity: 64 }).addStates(Game);
  const hero = app.world.spawn(Unit({ name: 'Ada', health: 40 }), Bag({ items: ['map'] }));
  return { app, world: app.world, hero };
}

const { app, world, hero } = newGame();
app.run();
createRoot(newElement('panels')).render(
  <StrictMode>
    <Hud world={world} />
    <WorldProvider world={world}>
      <Clock />
      <Items entity={hero} />
      <DamageTaken entity={hero} />
    </WorldProvider>
  </StrictMode>,
);

/** Changes the world just after `hydrateRoot`. Once that shows, gives whether the server's element was kept, and the errors. */
async function hydrate(hasInitial) {
  const [server, served, client] = [newGame(), newGame(), newGame()];
  const page = (world, served) => createElement(Page, { world, served }, createElement(Items, { entity: hero }));
  const element = newElement('hydrated');
  element.innerHTML = renderToString(page(server.world, server.world));
  const rendered = element.firstChild;
  let errors = 0;
  hydrateRoot(element, page(client.world, hasInitial ? served.world : client.world), {
    onRecoverableError: () => errors++,
  });
  client.world.set(hero, Bag, { items: ['axe'] });
  while (element.textContent !== 'axe') await new Promise(requestAnimationFrame);
  return { isKept: element.firstChild === rendered, errors };
}

/** Gives, for each of ten frames, how far the mesh was behind the world when it was drawn. */
function drawInThree() {
  const { app, world, hero } = newGame();
  const { health } = world.columns(Unit);
  app.addSystems(
    Update,
    system('grow', () => () => void health[world.slotOf(hero)]++),
  );
  return new Promise((resolve) => {
    const lags = [];
    const root = createRoot(newElement('three'));
    function onBeforeRender() {
      if (lags.push(world.get(hero, Unit).health - this.position.x) !== 10) return;
      resolve([...lags]);
      setTimeout(() => root.unmount());
    }
    const Mesh = () => (
      <mesh position-x={useComponent(hero, Unit).health} frustumCulled={false} onBeforeRender={onBeforeRender}>
        <boxGeometry />
      </mesh>
    );
    root.render(
      <WorldProvider world={world}>
        <Canvas>
          <Run app={app} />
          <Mesh />
        </Canvas>
      </WorldProvider>,
    );
  });
}

Object.assign(globalThis, components, { world, hero, hydrate, drawInThree });
