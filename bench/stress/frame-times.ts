const SHORTEST_MS = 1e-5;
/** Each bucket is 1% longer than the last. */
const LOG_GROWTH = Math.log(1.01);
const BUCKETS = 2600;

/** A histogram, so that a run of any length keeps every frame in the same memory. */
export class FrameTimes {
  private readonly buckets = new Float64Array(BUCKETS);
  count = 0;
  longest = 0;

  record(ms: number): void {
    const bucket = Math.ceil(Math.log(Math.max(ms / SHORTEST_MS, 1)) / LOG_GROWTH);
    this.buckets[Math.min(bucket, BUCKETS - 1)]++;
    this.count++;
    if (ms > this.longest) this.longest = ms;
  }

  /** The time that this share of the frames did not exceed, to within 1%. */
  quantile(share: number): number {
    let bucket = 0;
    for (let seen = this.buckets[0]; seen < share * this.count; seen += this.buckets[bucket]) bucket++;
    return Math.min(SHORTEST_MS * Math.exp(bucket * LOG_GROWTH), this.longest);
  }
}
