// Hooks keep a ledger of the weapons that exist. Observers watch the same two events from outside.
// A hook is first to arrive and last to leave, so an observer always finds the ledger complete.
import { App, component, type Entity, onAdd, onRemove, resource, str, system, Update } from 'hookwright';

const Ledger = resource('Ledger', () => new Map<Entity, string>());

const Weapon = component(
  'Weapon',
  { name: str },
  {
    onAdd(world, { entity, slot, columns }) {
      world.resource(Ledger).set(entity, columns.name[slot]);
      console.log(`  hook add ${columns.name[slot]}`);
    },
    onRemove(world, { entity, slot, columns }) {
      world.resource(Ledger).delete(entity);
      console.log(`  hook remove ${columns.name[slot]}`);
    },
  },
);

const armoury = system('armoury', (world) => {
  const ledger = world.resource(Ledger);
  const weapons = world.query(Weapon);
  return () => {
    if (ledger.size === 0) {
      console.log('  system');
      world.commands.spawn(Weapon({ name: 'sword' }));
      world.commands.spawn(Weapon({ name: 'halberd' }));
    } else {
      console.log(`  system sees [${[...ledger.values()].join(', ')}]`);
      for (const weapon of weapons) world.commands.despawn(weapon);
    }
  };
});

const app = new App().addSystems(Update, armoury);
app.world.observe(onAdd(Weapon), (_, { slot, columns }) => console.log(`  observer add ${columns.name[slot]}`));
app.world.observe(onRemove(Weapon), (_, { slot, columns }) => console.log(`  observer remove ${columns.name[slot]}`));

for (const frame of [1, 2]) {
  console.log(`frame ${frame}:`);
  app.update();
}
