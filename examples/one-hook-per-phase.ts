// A hook keeps its component's invariant, so it must be the only one for its phase and must see every entity.
// `registerHooks` refuses whatever would break either promise.
import { component, EcsError, onAdd, str, World } from 'hookwright';

const Weapon = component('Weapon', { name: str }, { onAdd: () => console.log('hook: a weapon was added') });

function attempt(register: () => void): void {
  try {
    register();
  } catch (error) {
    if (!(error instanceof EcsError)) throw error;
    console.log(`${error.code}: ${error.message}`);
  }
}

const world = new World();

// The definition has taken onAdd.
attempt(() => world.registerHooks(Weapon, { onAdd: () => console.log('a second hook') }));

// onRemove is free, but this sword would leave through a hook that did not exist when it came.
world.spawn(Weapon({ name: 'sword' }));
attempt(() => world.registerHooks(Weapon, { onRemove: () => console.log('a late hook') }));

// Observers have neither limit.
world.observe(onAdd(Weapon), () => console.log('observer: a weapon was added'));
world.spawn(Weapon({ name: 'halberd' }));
