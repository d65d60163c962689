// Holds a game's world, and all that is kept beside it, to a model.
import assert from 'node:assert/strict';
import { ChildOf, Children, Disabled, eachPair, related } from 'hookwright';
import { audit } from 'hookwright/debug';
import { slotsOf } from '../support/worlds.js';
import {
  Bag,
  Burning,
  Carries,
  Friend,
  Game,
  Health,
  Load,
  Poke,
  Position,
  REACH,
  Score,
  Senses,
  Sprite,
  Thorns,
  Unit,
} from './game.js';
import { isNear, lineOf } from './model.js';

const ascending = (numbers) => [...numbers].sort((a, b) => a - b);

function compareRows({ world }, model, units) {
  const idOf = (handle) => units.find((unit) => unit.handle === handle)?.id;
  for (const { handle, ...unit } of units) {
    const read = (type) => (world.has(handle, type) ? world.get(handle, type) : undefined);
    const pairs = [];
    eachPair(
      world,
      handle,
      Carries.outgoing,
      (other, held) => void pairs.push([idOf(other), world.get(held, Carries).weight]),
    );
    const { id, team, points, x, y, carried, carriers, senses, bag, parent, children } = unit;
    assert.deepEqual(
      {
        id,
        ...read(Unit),
        ...read(Health),
        ...read(Position),
        ...read(Load),
        senses: Object.values(read(Senses)),
        bag: read(Bag)?.items,
        friend: idOf(read(Friend)?.of),
        parent: idOf(read(ChildOf)?.target),
        children: related(world, handle, Children).map(idOf),
        tags: [Burning, Thorns, Disabled, Game.scope].map((tag) => world.has(handle, tag)),
        pairs,
      },
      {
        ...{ id, team, points, x, y, carried, carriers, senses, bag, parent, children },
        friend: model.units.get(unit.friend)?.id,
        tags: [unit.burning, unit.thorns, unit.disabled, unit.scope].map(Boolean),
        pairs: model.pairs.filter(({ source }) => source === id).map(({ target, weight }) => [target, weight]),
      },
    );
  }
  assert.equal(world.entityCount, units.length + model.pairs.length);
  const bags = units.filter(({ bag }) => bag).map(({ handle }) => world.get(handle, Bag).items);
  assert.equal(new Set([...bags, ...bags.flat()]).size, bags.length + bags.flat().length, 'two bags share an object');
}

function compareKept({ world, kept, inserts, banners, bars }, units) {
  const handles = ascending(units.map(({ handle }) => handle));
  assert.deepEqual(ascending(kept.units), handles, 'the units that hooks know of');
  assert.deepEqual(ascending(kept.sprites.filter(Boolean)), handles, 'the sprites that are lent');
  inserts.each((entity, { team }) => void banners.set(entity, team));
  for (const { id, handle, team, points, thorns, disabled } of units) {
    assert.equal(kept.sprites[world.get(handle, Sprite).index], handle, `the sprite of ${id}`);
    world.trigger(Poke, handle);
    assert.deepEqual(kept.pricks.splice(0), thorns ? [handle] : [], `the observers of ${id}`);
    assert.equal(banners.get(handle), team, `the banner of ${id}`);
    if (!disabled) assert.equal(bars.get(handle), points, `the bar of ${id}`);
  }
}

function compareLookups(game, model, units) {
  const slotOf = ({ handle }) => game.world.slotOf(handle);
  const inSlotOrder = units.toSorted((a, b) => slotOf(a) - slotOf(b));
  const where = (holds) => inSlotOrder.filter(holds).map(slotOf);
  const by = (rank) => inSlotOrder.toSorted((a, b) => rank(a) - rank(b)).map(slotOf);
  const isBurning = (id) => model.units.get(id)?.burning;
  const reds = [];
  game.byTeam.each(1, (_, slot) => void reds.push(slot));
  const { slots, count } = game.places.update().within([3, 2], REACH);
  assert.deepEqual(
    [
      reds,
      ascending(slots.slice(0, count)),
      ...[game.byHealth, game.parentsFirst, game.underFire, game.holdingFire].map(slotsOf),
    ],
    [
      where(({ team }) => team === 1),
      where((unit) => isNear(unit, 3, 2)),
      by(({ points }) => points),
      by((unit) => lineOf(model, unit).length),
      where(({ parent }) => isBurning(parent)),
      where(({ id }) => model.pairs.some(({ source, target }) => source === id && isBurning(target))),
    ],
  );
}

export function compare(game, model) {
  const { world, score } = game;
  const units = [...model.units.values()];
  world.flush();
  audit(world);
  compareRows(game, model, units);
  compareKept(game, units);
  compareLookups(game, model, units);
  assert.equal(world.resource(Game).current, model.state);
  assert.equal(world.resource(Score), score, 'the resource that a system holds');
  assert.deepEqual(score, { steps: model.steps, hits: model.hits });
}
