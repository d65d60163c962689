import { type Entity, eachPair, NO_ENTITY, system, Time, Without } from 'hookwright';
import { Camp, Deposit, Effort, Holds, Job, Position, Settler, Walking } from '../components.ts';
import { give, itemOf, loadOf } from '../inventory.ts';
import { nearest, walkUpTo } from '../places.ts';

/** A settler who has arrived gathers until the pack is full, hauls it to the camp, and goes back for more. */
export const work = system('work', (world) => {
  const arrived = world.query(Settler, Without(Walking));
  const deposits = world.query(Deposit);
  const camp = world.query(Camp);
  const job = world.columns(Job);
  const { done } = world.columns(Effort);
  const { carries } = world.columns(Settler);
  const { seconds } = world.columns(Deposit);
  const { count } = world.columns(Holds);
  const time = world.resource(Time);

  function goOn(settler: Entity, slot: number): void {
    if (!world.isAlive(job.site[slot])) {
      const hasGood = (site: Entity): boolean => world.get(site, Deposit).good === job.good[slot];
      job.site[slot] = nearest(world, deposits, world.get(settler, Position), hasGood);
    }
    const load = loadOf(world, settler);
    const canFetch = job.site[slot] !== NO_ENTITY && load < carries[slot];
    job.task[slot] = canFetch ? 'fetching' : load > 0 ? 'hauling' : 'idle';
    done[slot] = 0;
    if (job.task[slot] !== 'idle') walkUpTo(world, settler, canFetch ? job.site[slot] : camp.single());
  }

  function gather(settler: Entity, slot: number): void {
    const site = job.site[slot];
    job.task[slot] = 'gathering';
    done[slot] += time.delta / seconds[world.slotOf(site)];
    if (done[slot] < 1) return;
    done[slot] = 0;
    const item = itemOf(world, job.good[slot]);
    give(world, site, item, -1);
    give(world, settler, item, 1);
    if (!world.has(site, Holds.outgoing)) world.despawn(site);
  }

  function unload(settler: Entity, slot: number): void {
    eachPair(world, settler, Holds.outgoing, (item, held, heldSlot) => {
      give(world, camp.single(), item, count[heldSlot]);
      world.despawn(held);
    });
    goOn(settler, slot);
  }

  return () =>
    arrived.each((settler, slot) => {
      if (job.task[slot] === 'idle') return;
      if (job.task[slot] === 'hauling') unload(settler, slot);
      else if (world.isAlive(job.site[slot]) && loadOf(world, settler) < carries[slot]) gather(settler, slot);
      else goOn(settler, slot);
    });
});
