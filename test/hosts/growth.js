/** The most that any process has grown between two results of `host.residentSizes`. */
export function growth(before, after) {
  return Math.max(...Object.keys(before).map((id) => (after[id] ?? 0) - before[id]));
}

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
