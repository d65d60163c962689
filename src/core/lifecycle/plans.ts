import { IdCache, Layout } from '../schema/layout.js';
import type { Storage } from '../storage/storage.js';
import { Plan } from './plan.js';

/** A world's plans. Equal lists of components share one, and none is ever dropped. */
export class Plans {
  /** What every list of parts is joined onto. */
  readonly root = new Layout();
  private readonly list: Plan[] = [];
  private readonly byLayout = new Map<Layout, Plan>();
  /** By layout id: the layout that was last asked for, and its plan. */
  private readonly layouts: (Layout | null)[] = new Array(IdCache.Size).fill(null);
  private readonly cached: Plan[] = new Array(IdCache.Size).fill(null);

  constructor(private readonly storage: Storage) {}

  of(layout: Layout): Plan {
    return this.layouts[layout.id] === layout ? this.cached[layout.id] : this.lookUp(layout);
  }

  at(index: number): Plan {
    return this.list[index];
  }

  private lookUp(layout: Layout): Plan {
    const joined = this.root.join(layout);
    let plan = this.byLayout.get(joined);
    if (plan === undefined) {
      plan = new Plan(this.storage, joined);
      plan.index = this.list.push(plan) - 1;
      this.byLayout.set(joined, plan);
    }
    this.layouts[layout.takeId()] = layout;
    this.cached[layout.id] = plan;
    return plan;
  }
}
