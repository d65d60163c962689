import { component, draft, type Entity, i32, relationship, Via } from 'hookwright';
import type { Workload } from '../../harness/timing.js';
import { alertWorkload, SQUAD_SIZE } from '../../scenarios/via.js';
import { worldFor } from './worlds.js';

export { warmUp } from './warm-up.js';

export function alerted(soldiers: number): Workload {
  const world = worldFor(4 * soldiers + soldiers / SQUAD_SIZE);
  const Soldier = component('Soldier', { number: i32 });
  const Alert = component('Alert');
  const others = ['Tree', 'Shell', 'Wreck'].map((name) => component(name));
  const [InSquad] = relationship('InSquad', 'Members');
  const [soldier, link] = [draft(Soldier), draft(InSquad)];
  const query = world.query(Soldier, Via(InSquad, Alert));
  return alertWorkload<Entity>(soldiers, {
    spawnSquad: () => world.spawn(),
    spawnSoldier(squad, number) {
      soldier.number = number;
      link.target = squad;
      return world.spawn(soldier, link);
    },
    spawnOther: (kind) => world.spawn(others[kind]),
    despawn: (entity) => world.despawn(entity),
    setAlert: (squad, isOn) => (isOn ? world.insert(squad, Alert) : world.remove(squad, Alert)),
    read: () => query.matches().count,
    sum: () => [...query].reduce((total, entity) => total + world.get(entity, Soldier).number, 0),
  });
}
