import type { Entity } from 'hookwright';
import { useQuery, useResource, useWorld } from 'hookwright/react';
import type { ReactNode } from 'react';
import { Camp, Play } from '../game/components.ts';
import { canPay } from '../game/inventory.ts';
import { Button } from './Button.tsx';
import { Cost } from './Inventory.tsx';

interface Props {
  project: Entity;
  hotkey: string;
  onClick(): void;
  children: ReactNode;
}

/** A cost, and a button that works once the camp can pay it. */
export function Purchase({ project, ...button }: Props) {
  const world = useWorld();
  const [camp] = useQuery(Camp);
  // A selector runs at each refresh, so it may also look at the rest of the world.
  const isOpen = useResource(
    Play,
    ({ current }) => current !== 'won' && current !== 'lost' && camp !== undefined && canPay(world, camp, project),
  );
  return (
    <div className="purchase">
      <Cost project={project} />
      <Button className="primary" disabled={!isOpen} {...button} />
    </div>
  );
}
