import { useResource, useWorld } from 'hookwright/react';
import { useState } from 'react';
import { Play, Screen } from '../game/components.ts';
import { History } from '../game/history.ts';
import { Button } from './Button.tsx';
import { Question } from './Question.tsx';
import { Saves } from './Saves.tsx';

const WORDS = {
  paused: ['Paused', 'You can still give orders.'],
  won: ['The ship has seen you!', 'Everyone is going home.'],
  lost: ['The ship has passed', 'More hands make quicker work.'],
};

export function Banner() {
  const world = useWorld();
  const play = useResource(Play, ({ current }) => current);
  const canUndo = useResource(History, ({ first, at }) => at > first);
  const [isQuitting, setQuitting] = useState(false);
  if (play === 'running') return null;
  const inPlay = play === 'paused';
  const quit = (): void => {
    world.resource(Screen).next = 'menu';
  };
  return (
    <section className={`card banner ${play}`} key={play}>
      <div>
        <h1>{WORDS[play][0]}</h1>
        <p className="quiet">
          {WORDS[play][1]}
          {play === 'lost' && canUndo && ' Undo turns back the clock.'}
        </p>
      </div>
      <div className="choices">
        {!inPlay && (
          <Button className="primary" onClick={() => Screen.restart(world)}>
            Play again
          </Button>
        )}
        <Saves inPlay={inPlay} />
        <Button onClick={() => (inPlay ? setQuitting(true) : quit())}>Quit</Button>
      </div>
      {isQuitting && (
        <Question
          text="Leave this colony? What you have not saved will be lost."
          verb="Leave"
          onAgree={quit}
          onClose={() => setQuitting(false)}
        />
      )}
    </section>
  );
}
