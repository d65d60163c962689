import { useComponent, useQuery, useResource, useWorld } from 'hookwright/react';
import { PICTURES } from '../art/index.ts';
import { Camp, Play, Ship } from '../game/components.ts';
import { History, redo, undo } from '../game/history.ts';
import { Button } from './Button.tsx';
import { Inventory } from './Inventory.tsx';

/** A component of its own, since the ship's row changes in every frame. */
function Clock() {
  const [ship] = useQuery(Ship);
  const seconds = Math.ceil(useComponent(ship, Ship)?.secondsLeft ?? 0);
  return (
    <div
      className={seconds <= 30 ? 'pill clock late' : 'pill clock'}
      role="timer"
      aria-label="Until the ship has passed"
    >
      <img src={PICTURES.ship.url} alt="" />
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, '0')}
    </div>
  );
}

const glyph = (path: string) => (
  <svg viewBox="0 0 24 24" aria-hidden="true">
    <path d={path} />
  </svg>
);

export function TopBar() {
  const world = useWorld();
  const [camp] = useQuery(Camp);
  const play = useResource(Play, ({ current }) => current);
  const canUndo = useResource(History, ({ first, at }) => at > first);
  const canRedo = useResource(History, ({ at, last }) => at < last);
  const togglePause = (): void => {
    const state = world.resource(Play);
    state.next = state.next === 'running' ? 'paused' : state.next === 'paused' ? 'running' : state.next;
  };
  return (
    <header>
      <Clock />
      <div className="pill stock">
        <img src={PICTURES.camp.url} alt="" />
        <Inventory owner={camp} label="In the camp" />
      </div>
      <nav>
        <Button
          className="tool"
          hotkey="Z"
          aria-label="Undo"
          title="Undo"
          disabled={!canUndo}
          onClick={() => undo(world)}
        >
          {glyph('M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3')}
        </Button>
        <Button
          className="tool"
          hotkey="Y"
          aria-label="Redo"
          title="Redo"
          disabled={!canRedo}
          onClick={() => redo(world)}
        >
          {glyph('M15 5l5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3')}
        </Button>
        <Button
          className="tool"
          hotkey="P"
          aria-label="Pause"
          title="Pause"
          aria-pressed={play === 'paused'}
          disabled={play === 'won' || play === 'lost'}
          onClick={togglePause}
        >
          {glyph(play === 'paused' ? 'M8 5v14l11-7z' : 'M8 5v14M16 5v14')}
        </Button>
      </nav>
    </header>
  );
}
