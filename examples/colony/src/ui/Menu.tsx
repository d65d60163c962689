import { useResource, useWorld } from 'hookwright/react';
import { PICTURES } from '../art/index.ts';
import { Screen } from '../game/components.ts';
import { Physics } from '../physics/index.ts';
import { Scene } from '../view/scene.ts';
import { Button } from './Button.tsx';
import { Saves } from './Saves.tsx';

const POSTER = ['island', 'tree', 'lighthouse', 'camp', 'red', 'blue', 'sheep', 'beam'] as const;

export function Menu() {
  const world = useWorld();
  const bodies = useResource(Physics, (space) => space.bodies.len());
  const sprites = useResource(Scene, ({ figures }) => figures.children.length);
  const start = (): void => {
    world.resource(Screen).next = 'colony';
  };
  return (
    <main className="menu">
      <div className="poster">
        {POSTER.map((picture) => (
          <img key={picture} className={picture} src={PICTURES[picture].url} alt="" />
        ))}
      </div>
      <h1>Last Light</h1>
      <p>One ship will pass this island before dark. Build the lighthouse, and light it in time.</p>
      <div className="choices">
        <Button className="primary" hotkey="N" onClick={start}>
          New colony
        </Button>
        <Saves />
      </div>
      <p className="hint">
        Choose a settler, then press on a tree, a rock, a bush or a crystal. Start with berries: they bring more
        settlers.
      </p>
      <footer>
        A hookwright example · {bodies} bodies · {sprites} sprites
      </footer>
    </main>
  );
}
