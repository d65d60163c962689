import { EcsError } from '../../core/errors.js';
import type { Core } from '../../internal/core.js';
import { Extension } from '../../internal/data.js';

// A restore issues handles again, and replication tells entities apart by handle. So a world has one timeline, or any
// number of senders and receivers, and never both.

export type HandleUser = 'timeline' | 'sender' | 'receiver';

const handleUsers = /* @__PURE__ */ new Extension<HandleUser[], Core>(() => []);

/** Throws TIMELINE_CONFLICT unless the world can have this too. Call it before anything is changed. */
export function requireCompatible(core: Core, user: HandleUser): void {
  const other = handleUsers.of(core).find((one) => one === 'timeline' || user === 'timeline');
  if (other === undefined) return;
  const why = other === user ? '' : ', and a restore issues again the handles by which replication knows entities';
  throw new EcsError(
    'TIMELINE_CONFLICT',
    `Cannot open a ${user}: this world has a ${other}${why}. Close that first, or use another world.`,
  );
}

/** As `requireCompatible`, and counts it as open. Returns the function that closes it, which is harmless twice. */
export function claimHandles(core: Core, user: HandleUser): () => void {
  requireCompatible(core, user);
  const users = handleUsers.of(core);
  let isOpen = true;
  users.push(user);
  return () => {
    if (isOpen) users.splice(users.indexOf(user), 1);
    isOpen = false;
  };
}
