/** koota's relation with a query for its target, as a cached query. */
import { createQuery, type Entity, relation, trait } from 'koota';
import type { Workload } from '../harness/timing.js';
import { alertWorkload } from '../scenarios/via.js';
import { busyWorld } from './koota.js';

export { warmUp } from './koota.js';

export function alerted(soldiers: number): Workload {
  const world = busyWorld();
  const Soldier = trait({ number: 0 });
  const Alert = trait();
  const others = [trait(), trait(), trait()];
  const InSquad = relation({ exclusive: true });
  const query = createQuery(Soldier, InSquad(Alert));
  return alertWorkload<Entity>(soldiers, {
    spawnSquad: () => world.spawn(),
    spawnSoldier: (squad, number) => world.spawn(Soldier({ number }), InSquad(squad)),
    spawnOther: (kind) => world.spawn(others[kind]),
    despawn: (entity) => entity.destroy(),
    setAlert: (squad, isOn) => (isOn ? squad.add(Alert) : squad.remove(Alert)),
    read: () => world.query(query).length,
    sum: () => world.query(query).reduce((total, entity) => total + (entity.get(Soldier)?.number ?? 0), 0),
  });
}
