import { useComponent, useResource, useWorld } from 'hookwright/react';
import { ICONS } from '../art/index.ts';
import { GOODS, Job, Selection, Settler } from '../game/components.ts';
import { gather } from '../game/orders.ts';
import { Button } from './Button.tsx';
import { Inventory } from './Inventory.tsx';

/** The selected settler's pack, and what it can be sent for. */
export function Orders() {
  const world = useWorld();
  const selected = useResource(Selection, ({ settler }) => settler);
  const settler = useComponent(selected, Settler);
  const job = useComponent(selected, Job);
  return (
    <section className="card orders">
      <div className="pack">
        <h2>{settler ? `${settler.name}’s pack` : 'Choose a settler'}</h2>
        {settler && <Inventory owner={selected} label="In the pack" />}
      </div>
      <div className="goods">
        {GOODS.map((good) => (
          <Button
            key={good}
            hotkey={good[0].toUpperCase()}
            disabled={!job}
            aria-pressed={job?.good === good && job.task !== 'idle'}
            onClick={() => gather(world, world.resource(Selection).settler, good)}
          >
            <img src={ICONS[good].url} alt="" />
            {good}
          </Button>
        ))}
      </div>
    </section>
  );
}
