// Hooks borrow a sprite from a pool and give it back. However an entity goes, its sprite cannot leak.
import { App, component, draft, resource, system, Update, u8, u16 } from 'hookwright';

class SpritePool {
  /** Stands in for the renderer's objects. */
  readonly sprites: { visible: boolean }[] = [];
  private readonly free: number[] = [];

  borrow(): number {
    const index = this.free.pop() ?? this.sprites.push({ visible: false }) - 1;
    this.sprites[index].visible = true;
    return index;
  }

  giveBack(index: number): void {
    this.sprites[index].visible = false;
    this.free.push(index);
  }
}

const Pool = resource('Pool', () => new SpritePool());

// An insert replaces the index, so the pair is onInsert and onReplace: onAdd and onRemove would miss an overwrite.
const Sprite = component(
  'Sprite',
  { index: u16 },
  {
    onInsert(world, { slot, columns }) {
      columns.index[slot] = world.resource(Pool).borrow();
    },
    onReplace(world, { slot, columns }) {
      world.resource(Pool).giveBack(columns.index[slot]);
    },
  },
);
const Spark = component('Spark', { framesLeft: u8 }, { requires: [Sprite] });

const emit = system('emit', (world) => {
  const spark = draft(Spark);
  return () => {
    for (let life = 1; life <= 5; life++) {
      spark.framesLeft = life;
      world.commands.spawn(spark);
    }
  };
});

const fade = system('fade', (world) => {
  const sparks = world.query(Spark);
  const { framesLeft } = world.columns(Spark);
  return () => {
    const { slots, count } = sparks.matches();
    for (let k = 0; k < count; k++) {
      if (--framesLeft[slots[k]] === 0) world.commands.despawn(world.entityAt(slots[k]));
    }
  };
});

const app = new App().addSystems(Update, emit, fade);
function report(step: string): void {
  const { sprites } = app.world.resource(Pool);
  const visible = sprites.filter((sprite) => sprite.visible).length;
  console.log(`${step}: ${app.world.entityCount} sparks, ${visible} sprites visible, ${sprites.length} ever made`);
}

for (let frame = 0; frame < 1000; frame++) app.update(1 / 60);
report('after 5000 spawns');

app.world.despawnAll();
report('after despawnAll');
