import type { Entity } from 'hookwright';
import { useComponent, useQuery, useResource, useWorld } from 'hookwright/react';
import { memo } from 'react';
import { ICONS, PICTURES } from '../art/index.ts';
import { Invitation, Job, Look, Selection, Settler, Walking } from '../game/components.ts';
import { invite, NAMES, select } from '../game/orders.ts';
import { Button } from './Button.tsx';
import { Purchase } from './Purchase.tsx';

/** It renders only when this settler's own values change. */
const Row = memo(function Row({ entity, hotkey }: { entity: Entity; hotkey: string }) {
  const world = useWorld();
  const settler = useComponent(entity, Settler);
  const look = useComponent(entity, Look);
  const job = useComponent(entity, Job);
  const isWalking = useComponent(entity, Walking) !== undefined;
  const isSelected = useResource(Selection, (selection) => selection.settler === entity);
  if (!settler || !look || !job) return null;
  return (
    <li>
      <Button
        className={`settler ${job.task}`}
        hotkey={hotkey}
        aria-pressed={isSelected}
        onClick={() => select(world, entity)}
      >
        <img src={PICTURES[look.picture].url} alt="" />
        <b>{settler.name}</b>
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
  // A slot is used again once it is free, so a query's order is not that of arrival.
  const rank = (entity: Entity): number => NAMES.indexOf(world.get(entity, Settler).name);
  return (
    <section className="card settlers">
      <h2>Settlers</h2>
      <ul aria-label="Settlers">
        {[...settlers]
          .sort((a, b) => rank(a) - rank(b))
          .map((entity, k) => (
            <Row key={String(entity)} entity={entity} hotkey={String(k + 1)} />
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
