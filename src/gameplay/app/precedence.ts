/** That `from` must come before `to`. It is in a list at each end, and counts only while both are placed. */
export class Edge<T> {
  /** Its indices in `from.later` and `to.earlier`. */
  private out: number;
  private in: number;

  constructor(
    readonly from: Vertex<T>,
    readonly to: Vertex<T>,
  ) {
    this.out = from.later.length;
    this.in = to.earlier.length;
    // Most vertices have one edge a side, and a `push` on an empty array would make room for 17.
    if (this.out === 0) from.later = [this];
    else from.later.push(this);
    if (this.in === 0) to.earlier = [this];
    else to.earlier.push(this);
  }

  /** The last edge of each list takes its place. */
  cut(): void {
    const { later } = this.from;
    const { earlier } = this.to;
    later[this.out] = later[later.length - 1];
    later[this.out].out = this.out;
    later.pop();
    earlier[this.in] = earlier[earlier.length - 1];
    earlier[this.in].in = this.in;
    earlier.pop();
  }
}

export class Vertex<T> {
  earlier: Edge<T>[] = [];
  later: Edge<T>[] = [];
  /** Rises along the list. It is 0 for a vertex that is not placed. */
  label = 0;
  previous: Vertex<T> | null = null;
  next: Vertex<T> | null = null;

  constructor(readonly item: T) {}
}

const GAP = 1024;

/** Walks from the vertices of `found`, an edge at a time, and adds those whose labels are from `low` to `high`. */
function* search<T>(found: Set<Vertex<T>>, isForward: boolean, low: number, high: number): Generator<Vertex<T>, void> {
  for (const vertex of found) {
    for (const edge of isForward ? vertex.later : vertex.earlier) {
      const other = isForward ? edge.to : edge.from;
      if (other.label >= low && other.label <= high) found.add(other);
      yield other;
    }
  }
}

/**
 * A graph that refuses a cycle as it grows. It keeps its vertices in a list in which every edge points forward, so a
 * vertex that fits between its neighbours needs no search, and any other searches only the stretch that is in its way.
 */
export class Precedence<T> {
  private readonly head = new Vertex<T>(undefined as T);

  /** False, and it is not placed, if it would close a cycle. */
  place(vertex: Vertex<T>): boolean {
    let last = this.head;
    let first: Vertex<T> | null = null;
    for (const { from } of vertex.earlier) if (from.label > last.label) last = from;
    for (const { to } of vertex.later) {
      if (to === vertex) return false;
      if (to.label > 0 && (first === null || to.label < first.label)) first = to;
    }
    if (first !== null && first.label <= last.label) return untangle(vertex, last, first);
    linkAfter(last, vertex);
    return true;
  }

  unplace(vertex: Vertex<T>): void {
    unlink(vertex);
  }
}

/** `vertex` must follow `last` and precede `first`, which comes sooner. Searches both ways, and moves the smaller side. */
function untangle<T>(vertex: Vertex<T>, last: Vertex<T>, first: Vertex<T>): boolean {
  const followers = new Set([vertex]);
  const leaders = new Set([vertex]);
  const forward = search(followers, true, first.label, last.label);
  const backward = search(leaders, false, first.label, last.label);
  for (let isForward = true; ; isForward = !isForward) {
    const { done, value } = (isForward ? forward : backward).next();
    if (value === vertex) return false;
    if (!done) continue;
    const moved = [...(isForward ? followers : leaders)].slice(1).sort((a, b) => a.label - b.label);
    let place = isForward ? last : (first.previous as Vertex<T>);
    for (const one of isForward ? [vertex, ...moved] : [...moved, vertex]) {
      unlink(one);
      linkAfter(place, one);
      place = one;
    }
    return true;
  }
}

function unlink<T>(vertex: Vertex<T>): void {
  const { previous, next } = vertex;
  if (previous !== null) previous.next = next;
  if (next !== null) next.previous = previous;
  vertex.previous = null;
  vertex.next = null;
  vertex.label = 0;
}

/** Spreads the labels of the shortest stretch of `n` vertices that spans more than `n * n`, which keeps that rare. */
function linkAfter<T>(place: Vertex<T>, vertex: Vertex<T>): void {
  vertex.previous = place;
  vertex.next = place.next;
  if (place.next !== null) place.next.previous = vertex;
  place.next = vertex;
  let count = 2;
  let end = vertex.next;
  for (; end !== null && end.label - place.label <= count * count; end = end.next) count++;
  const gap = end === null ? GAP : Math.floor((end.label - place.label) / count);
  for (let one = vertex; one !== end; one = one.next as Vertex<T>) one.label = (one.previous as Vertex<T>).label + gap;
}
