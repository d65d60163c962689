/** One item of a `Precedence`. */
export class Vertex<T> {
  readonly earlier = new Set<Vertex<T>>();
  readonly later = new Set<Vertex<T>>();
  /** Rises along the list. */
  label = 0;
  previous: Vertex<T> | null = null;
  next: Vertex<T> | null = null;

  constructor(readonly item: T) {}
}

const GAP = 2 ** 20;

/** Walks from a vertex along one kind of edge, an edge at a time, among the vertices that pass `within`. */
function* search<T>(
  found: Set<Vertex<T>>,
  side: 'earlier' | 'later',
  within: (vertex: Vertex<T>) => boolean,
): Generator<Vertex<T>, void> {
  for (const vertex of found) {
    for (const other of vertex[side]) {
      if (within(other)) found.add(other);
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

  /** Adds a vertex whose `earlier` and `later` are filled in. False if it closes a cycle: it must then be removed. */
  add(vertex: Vertex<T>): boolean {
    let last = this.head;
    let first: Vertex<T> | null = null;
    for (const other of vertex.earlier) {
      other.later.add(vertex);
      if (other.label > last.label) last = other;
    }
    for (const other of vertex.later) {
      other.earlier.add(vertex);
      if (first === null || other.label < first.label) first = other;
    }
    if (first === null || last.label < first.label) {
      linkAfter(last, vertex);
      return true;
    }
    return untangle(vertex, last, first);
  }

  remove(vertex: Vertex<T>): void {
    for (const other of vertex.earlier) other.later.delete(vertex);
    for (const other of vertex.later) other.earlier.delete(vertex);
    unlink(vertex);
  }
}

/** `vertex` must follow `last` and precede `first`, which comes sooner. Searches both ways, and moves the smaller side. */
function untangle<T>(vertex: Vertex<T>, last: Vertex<T>, first: Vertex<T>): boolean {
  const followers = new Set([vertex]);
  const leaders = new Set([vertex]);
  const forward = search(followers, 'later', ({ label }) => label <= last.label);
  const backward = search(leaders, 'earlier', ({ label }) => label >= first.label);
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
