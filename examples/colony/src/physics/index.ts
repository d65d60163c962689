import RAPIER from '@dimforge/rapier2d-compat';
import { type App, resource, system, Time } from 'hookwright';
import { Position, Solid, Velocity } from '../game/components.ts';
import { Simulate } from '../game/index.ts';

await RAPIER.init();

/** Rapier's groups: what it is, and then what it meets. Movers pass each other, or they could jam in a gap. */
const FIXED = 0x0001_0002;
const MOVER = 0x0002_0001;

export const Physics = resource('Physics', () => new RAPIER.World({ x: 0, y: 0 }));
/** By slot. */
const Bodies = resource('Bodies', (): RAPIER.RigidBody[] => []);

/** The columns are the truth, and each step starts from them. So a save or an undo needs nothing from Rapier. */
const collide = system('collide', (world) => {
  const space = world.resource(Physics);
  const bodies = world.resource(Bodies);
  const movers = world.query(Solid, Position, Velocity);
  const { x, y } = world.columns(Position);
  const velocity = world.columns(Velocity);
  space.timestep = world.resource(Time).step;
  return () => {
    movers.each((_, slot) => {
      bodies[slot].setTranslation({ x: x[slot], y: y[slot] }, true);
      bodies[slot].setLinvel({ x: velocity.x[slot], y: velocity.y[slot] }, true);
    });
    space.step();
    movers.each((_, slot) => {
      ({ x: x[slot], y: y[slot] } = bodies[slot].translation());
    });
  };
});

/** Gives each `Solid` a body, however it arrives or leaves: by a level, a load, an undo or a quit. */
export function physics(app: App): void {
  app.world.registerHooks(Solid, {
    onInsert(world, { entity, slot, columns }) {
      const space = world.resource(Physics);
      const { x, y } = world.get(entity, Position);
      const kind = columns.moves[slot] ? RAPIER.RigidBodyDesc.dynamic() : RAPIER.RigidBodyDesc.fixed();
      const body = space.createRigidBody(kind.setTranslation(x, y).lockRotations());
      const ball = RAPIER.ColliderDesc.ball(columns.radius[slot]).setFriction(0);
      space.createCollider(ball.setCollisionGroups(columns.moves[slot] ? MOVER : FIXED), body);
      world.resource(Bodies)[slot] = body;
    },
    onReplace(world, { slot }) {
      const bodies = world.resource(Bodies);
      world.resource(Physics).removeRigidBody(bodies[slot]);
      delete bodies[slot];
    },
  });
  app.addSystems(Simulate, collide);
}
