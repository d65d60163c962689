import { useComponent, useQuery, useWorld } from 'hookwright/react';
import { PICTURES } from '../art/index.ts';
import { Storey } from '../game/components.ts';
import { build, storeysLeft } from '../game/orders.ts';
import { Purchase } from './Purchase.tsx';

export function Goal() {
  const world = useWorld();
  const left = useQuery(storeysLeft(world));
  const [next] = left;
  const storey = useComponent(next, Storey);
  return (
    <section className="card goal">
      <img src={PICTURES[storey?.picture ?? 'lighthouse'].url} alt="" className={storey?.picture} />
      <div>
        <h2>Lighthouse{storey && `, ${storey.step} of ${storey.step + left.length - 1}`}</h2>
        {storey ? (
          <Purchase project={next} hotkey="L" onClick={() => build(world)}>
            Build the {storey.name.toLowerCase()}
          </Purchase>
        ) : (
          <p>The lamp is lit.</p>
        )}
      </div>
    </section>
  );
}
