import type { Entity, Pair } from 'hookwright';
import { useComponent, useQuery, useRelated } from 'hookwright/react';
import { ICONS } from '../art/index.ts';
import { Camp, type Good, Holds, Item, Needs } from '../game/components.ts';

/** The good that a pair leads to. */
function useGood(pair: Entity, type: Pair): Good | undefined {
  return useComponent(useComponent(pair, type.target)?.target, Item)?.good;
}

function Amount({ good, met, children }: { good: Good; met?: boolean; children: string | number }) {
  return (
    <li className={met ? 'amount met' : 'amount'} data-good={good}>
      <img src={ICONS[good].url} alt={good} title={good} />
      {children}
    </li>
  );
}

function Stack({ pair }: { pair: Entity }) {
  const good = useGood(pair, Holds);
  const held = useComponent(pair, Holds);
  return good && held && <Amount good={good}>{held.count}</Amount>;
}

/** What a settler or the camp holds: one line for each of its pairs. */
export function Inventory({ owner, label }: { owner: Entity | undefined; label: string }) {
  const pairs = useRelated(owner, Holds.outgoing);
  return (
    <ul className="amounts" aria-label={label}>
      {pairs.length === 0 && <li className="quiet">empty</li>}
      {pairs.map((pair) => (
        <Stack key={String(pair)} pair={pair} />
      ))}
    </ul>
  );
}

/** How much of an item the camp has. Its pair is the one that leads from the camp and to the item. */
function useStock(item: Entity | undefined): number {
  const [camp] = useQuery(Camp);
  const fromCamp = useRelated(camp, Holds.outgoing);
  const pair = useRelated(item, Holds.incoming).find((one) => fromCamp.includes(one));
  return useComponent(pair, Holds)?.count ?? 0;
}

function Need({ pair }: { pair: Entity }) {
  const good = useGood(pair, Needs);
  const stock = useStock(useComponent(pair, Needs.target)?.target);
  const count = useComponent(pair, Needs)?.count ?? 0;
  return good && <Amount good={good} met={stock >= count}>{`${Math.min(stock, count)}/${count}`}</Amount>;
}

export function Cost({ project }: { project: Entity }) {
  return (
    <ul className="amounts" aria-label="Cost">
      {useRelated(project, Needs.outgoing).map((pair) => (
        <Need key={String(pair)} pair={pair} />
      ))}
    </ul>
  );
}
