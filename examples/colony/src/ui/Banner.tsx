import { useResource, useWorld } from 'hookwright/react';
import { Play, Screen } from '../game/components.ts';
import { Button } from './Button.tsx';
import { Saves } from './Saves.tsx';

const WORDS = {
  paused: ['Paused', 'You can still give orders.'],
  won: ['The ship has seen you!', 'Everyone is going home.'],
  lost: ['The ship has passed', 'More hands make quicker work. Undo turns back the clock.'],
};

export function Banner() {
  const world = useWorld();
  const play = useResource(Play, ({ current }) => current);
  if (play === 'running') return null;
  const quit = (): void => {
    world.resource(Screen).next = 'menu';
  };
  return (
    <section className={`card banner ${play}`} key={play}>
      <div>
        <h1>{WORDS[play][0]}</h1>
        <p className="quiet">{WORDS[play][1]}</p>
      </div>
      <div className="choices">
        <Saves canSave={play === 'paused'} />
        <Button onClick={quit}>Quit</Button>
      </div>
    </section>
  );
}
