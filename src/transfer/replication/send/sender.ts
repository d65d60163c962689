import type { Observer } from '../../../core/api/observers.js';
import type { Query } from '../../../core/api/query.js';
import { requireInteger, requireOptions, throwBadArgument } from '../../../core/errors.js';
import { entityToNumber } from '../../../core/schema/entity.js';
import type { HasValue } from '../../../core/schema/value.js';
import { type Core, coreOfQuery } from '../../../internal/core.js';
import { claimHandles, requireCompatible } from '../../shared/exclusion.js';
import { throwClosed, throwUnsettled } from '../errors.js';
import { Limit } from '../format.js';
import { type EventSpec, type Protocol, protocolOf, requireRemade } from '../protocol.js';
import type { HandleFilter } from './event-queue.js';
import { Outlet, type Peer, PeerHandle, type PeerOptions } from './peer.js';
import { Workbench } from './peer-rows.js';
import { Scene } from './scene.js';

/** The server's end: it finds what changes in a world, for any number of peers. */
export interface Sender {
  /** Its first packet has all that it sees. */
  addPeer(options?: PeerOptions): Peer;
  /** Once a tick, for all peers. Ticks are whole numbers that rise. */
  scan(tick: number): void;
  /** Closes its peers too, and gives its memory back. Harmless twice. */
  close(): void;
}

/** An open sender. */
class Source {
  readonly peers: PeerHandle[] = [];
  private readonly bench = new Workbench();
  private readonly observers: Observer[];
  private readonly release: () => void;
  private readonly core: Core;

  constructor(private readonly scene: Scene) {
    this.core = scene.core;
    // A handle that the last scan did not have is negated: if it dies before the next, no peer has ever seen it.
    const mark: HandleFilter = { pass: (handle) => (scene.has(handle) ? handle : handle > 0 ? -handle : 0) };
    const listen = ({ type, sendsHops, unsent }: EventSpec, index: number): Observer =>
      this.core.world.observe(type, (_, { entity, origin, data }) => {
        if ((entity !== origin && !sendsHops) || this.peers.length === 0 || entityToNumber(origin) < 0) return;
        const value = (data as unknown as HasValue)['~value'];
        for (let i = 0; i < unsent.length; i++) requireRemade(unsent[i], value.objects[unsent[i].at]);
        const code = 2 * index + (entity === origin ? 2 : 1);
        scene.laterEvents.push(code, mark.pass(entityToNumber(entity)), value, mark);
      });
    // With the world held still, so that they do not end with a system whose `setup` made this sender.
    this.observers = this.core.holdStill(() => scene.protocol.events.map(listen));
    this.release = claimHandles(this.core, 'sender');
  }

  addPeer(options: PeerOptions): Peer {
    requireOptions(options, ['sees', 'eventLimit']);
    const { sees = 'all', eventLimit } = options;
    if (sees !== 'all' && sees !== 'none') throwBadArgument('`sees`', "'all' or 'none'", sees);
    if (eventLimit !== undefined) requireInteger('`eventLimit`', eventLimit, 0, Limit.Varint);
    const peer = new PeerHandle(new Outlet(this.scene, this.bench, sees === 'all', eventLimit), this);
    this.peers.push(peer);
    return peer;
  }

  drop(peer: PeerHandle): void {
    this.peers.splice(this.peers.indexOf(peer), 1);
  }

  scan(tick: number): void {
    const { core, scene, peers } = this;
    core.requireNoCallback('scan');
    if (core.isFlushing) throwUnsettled('scan');
    requireInteger('The tick', tick, scene.scans === 0 ? 0 : scene.tick + 1, Limit.Varint);
    core.holdStill(this.prepare);
    this.bench.grow(scene.nextWords);
    for (let i = 0; i < peers.length; i++) peers[i].outlet?.grow(scene.nextWords);
    for (let i = 0; i < peers.length; i++) peers[i].outlet?.leaveScan();
    scene.scan(tick);
    for (let i = 0; i < peers.length; i++) peers[i].outlet?.enterScan();
    core.deferFaults(this.warn);
  }

  private readonly prepare = (): void => this.scene.prepare();

  /** From the last peer, since a handler may close it. */
  private readonly warn = (): void => {
    for (let i = this.peers.length - 1; i >= 0; i--) this.peers[i]?.outlet?.warn();
  };

  close(): void {
    for (const peer of [...this.peers]) peer.close();
    for (const observer of this.observers) observer.detach();
    this.release();
  }
}

/** What users hold. Once it is closed it keeps nothing alive. */
class SenderHandle implements Sender {
  constructor(private source: Source | null) {}

  addPeer(options: PeerOptions = {}): Peer {
    return (this.source ?? throwClosed('addPeer', 'sender')).addPeer(options);
  }

  scan(tick: number): void {
    (this.source ?? throwClosed('scan', 'sender')).scan(tick);
  }

  close(): void {
    this.source?.close();
    this.source = null;
  }
}

/** Replicates the matches of the query, and the listed pairs between them. */
export function sender(query: Query, protocol: Protocol): Sender {
  const core = coreOfQuery(query);
  const live = core.queryOf(query);
  if (live.tracksChanges) {
    throwBadArgument("A sender's query", 'one with neither Added nor Changed: `scan` finds the changes', query);
  }
  const definition = protocolOf(protocol);
  requireCompatible(core, 'sender');
  return new SenderHandle(new Source(new Scene(core, live, definition)));
}
