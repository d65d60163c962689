import { connect, type World } from 'hookwright';
import { partFromJSON } from 'hookwright/snapshot';
import { COMPONENTS, GOODS, type Good, Holds, Item, Needs, Screen } from './components.ts';
import { itemOf } from './inventory.ts';
import island from './island.json';
import { PREFABS } from './prefabs.ts';

type Goods = Partial<Record<Good, number>>;

/** One entity of a level: a prefab, the fields in which it differs, and its pairs. */
interface Entry {
  prefab: keyof typeof PREFABS;
  with?: object;
  holds?: Goods;
  needs?: Goods;
}

/** Whatever has this goes when the player quits, and takes its sprite, its body and its pairs with it. */
export const IN_COLONY = Screen.scoped('colony');

export function spawnLevel(world: World): void {
  for (const good of GOODS) world.spawn(Item({ good }), IN_COLONY);
  (island as Entry[]).forEach((entry, k) => {
    const options = { components: COMPONENTS, base: PREFABS[entry.prefab], path: `island.json[${k}].with` };
    const entity = world.spawn(partFromJSON(entry.with ?? {}, options), IN_COLONY);
    for (const [good, count] of Object.entries(entry.holds ?? {}))
      connect(world, entity, Holds({ count }), itemOf(world, good as Good));
    for (const [good, count] of Object.entries(entry.needs ?? {}))
      connect(world, entity, Needs({ count }), itemOf(world, good as Good));
  });
}
