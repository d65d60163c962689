import type { Backlink, Component, EventType, Hook, Hooks, Link } from 'hookwright';
import { ChildOf, Children, component, event, relationship, u32, World } from 'hookwright';
import type { EventName, Kind, Program } from './program.js';
import { PLAIN } from './program.js';

export const [Likes, LikedBy] = relationship('Likes', 'LikedBy');
export const BACKLINKS = new Map<Link, Backlink>([
  [ChildOf, Children],
  [Likes, LikedBy],
]);

export const NUMBER = { value: u32 };
export type Numeric = Component<typeof NUMBER, true>;

export const EVENT_TYPES: Record<EventName, EventType<typeof NUMBER>> = {
  Ping: event('Ping', NUMBER),
  Poke: event('Poke', NUMBER),
  Hit: event('Hit', NUMBER, { bubbles: ChildOf }),
  Gossip: event('Gossip', NUMBER, { bubbles: Likes }),
};

export type Components = Record<Kind, Component>;

/** Defines the program's components, and makes a world that has met them in the program's order. */
export function define(program: Program, makeHook: (hook: Program['hooks'][number]) => Hook): [World, Components] {
  const components = { ChildOf, Children, Likes, LikedBy } as unknown as Components;
  const hooksOf = (kind: Kind): Hooks<typeof NUMBER> =>
    Object.fromEntries(
      program.hooks.filter((hook) => hook.component === kind).map((hook) => [`on${hook.on}`, makeHook(hook)]),
    );
  const declared: readonly Kind[] = program.hooksIn === 'definition' ? PLAIN : [];

  PLAIN.forEach((kind, place) => {
    const requires = program.requires
      .filter((rule) => rule.component === kind)
      .map(({ needs }) => {
        const value = 100 + 10 * place + (PLAIN as readonly Kind[]).indexOf(needs);
        return needs === 'Tag' ? components.Tag : (components[needs] as Numeric)({ value });
      });
    const schema = (kind === 'Tag' ? {} : NUMBER) as typeof NUMBER;
    components[kind] = component(kind, schema, { requires, ...(declared.includes(kind) ? hooksOf(kind) : {}) });
  });

  const world = new World({ capacity: 1024 });
  for (const kind of program.order) world.columns(components[kind]);
  for (const kind of program.order) {
    if (!declared.includes(kind)) world.registerHooks(components[kind], hooksOf(kind));
  }
  return [world, components];
}
