import { ChildOf, Children, component, type Entity, event, f32, onAdd, resource, sorted, u8, World } from 'hookwright';
import {
  useComponent,
  useObserver,
  useQuery,
  useRelated,
  useResource,
  useWorld,
  WorldProvider,
} from 'hookwright/react';
import { createElement } from 'react';

const Health = component('Health', { points: f32 });
const Hit = event('Hit', { damage: u8 });
const Score = resource('Score', () => ({ points: 0 }));

export function Panel(): string {
  const world: World = useWorld();
  const [entity]: readonly Entity[] = useQuery(Health);
  const points: number | undefined = useComponent(entity, Health)?.points;
  const score: string = useResource(Score, (value) => value.points.toFixed());
  useObserver(Hit, (_, { data }) => data.damage.toFixed(), { entity });
  useObserver(onAdd(Health), (_, { columns, slot }) => columns.points[slot].toFixed());
  useRelated(entity, Children);
  useComponent(useQuery(sorted(world.query(Health), Health, 'points')).at(-1), Health);

  // @ts-expect-error the entity may be dead
  useComponent(entity, Health).points;
  // @ts-expect-error it is a copy
  (useComponent(entity, Health) ?? world.get(entity, Health)).points = 1;
  // @ts-expect-error the list is shared between renders
  useQuery(Health).sort();
  // @ts-expect-error it takes the backlink
  useRelated(entity, ChildOf);
  // @ts-expect-error an observer can only queue
  useObserver(Hit, (deferred) => deferred.spawn());
  return `${points} ${score}`;
}

createElement(WorldProvider, { world: new World() }, createElement(Panel));
