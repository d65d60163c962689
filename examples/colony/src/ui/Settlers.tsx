import { type DeferredWorld, type Entity, NO_ENTITY } from 'hookwright';
import { useComponent, useQuery, useResource, useWorld } from 'hookwright/react';
import { memo } from 'react';
import { ICONS, PICTURES } from '../art/index.ts';
import { Invitation, Job, Look, Selection, Settler, Walking } from '../game/components.ts';
import { invite, NAMES, select } from '../game/orders.ts';
import { Button } from './Button.tsx';
import { Purchase } from './Purchase.tsx';

function settlerNamed(world: DeferredWorld, name: string): Entity {
  const names = world.columns(Settler).name;
  const { slots, count } = world.query(Settler).matches();
  for (let k = 0; k < count; k++) if (names[slots[k]] === name) return world.entityAt(slots[k]);
  return NO_ENTITY;
}

/** It renders only when this settler's own values change. */
const Row = memo(function Row({ name, hotkey }: { name: string; hotkey: string }) {
  const world = useWorld();
  // A selector runs at each refresh, so it may also look at the rest of the world.
  const entity = useResource(Selection, () => settlerNamed(world, name));
  const look = useComponent(entity, Look);
  const job = useComponent(entity, Job);
  const isWalking = useComponent(entity, Walking) !== undefined;
  const isSelected = useResource(Selection, (selection) => selection.settler === entity);
  if (!look || !job) return null;
  return (
    <li>
      <Button
        className={`settler ${job.task}`}
        hotkey={hotkey}
        aria-pressed={isSelected}
        onClick={() => select(world, entity)}
      >
        <img src={PICTURES[look.picture].url} alt="" />
        <b>{name}</b>
        <span>{job.task === 'idle' && isWalking ? 'walking' : job.task}</span>
        {job.task !== 'idle' && <img className="good" src={ICONS[job.good].url} alt={job.good} />}
      </Button>
    </li>
  );
});

export function Settlers() {
  const world = useWorld();
  const settlers = useQuery(Settler);
  const [invitation] = useQuery(Invitation);
  return (
    <section className="card settlers">
      <h2>Settlers</h2>
      <ul aria-label="Settlers">
        {/* A slot is used again once it is free, so a query's order is not that of arrival. */}
        {NAMES.map((name, k) => (
          <Row key={name} name={name} hotkey={String(k + 1)} />
        ))}
      </ul>
      {invitation && settlers.length < NAMES.length && (
        <Purchase project={invitation} hotkey="I" onClick={() => invite(world)}>
          Invite a settler
        </Purchase>
      )}
    </section>
  );
}
