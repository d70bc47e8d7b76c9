/** Adds up how often something happened, and when it last did, by key. */
export class Tally<Key> {
  private readonly totals = new Map<Key, { key: Key; count: number; lastAt: number }>();

  add(key: Key, { count, at = 0 }: { count: number; at?: number }): void {
    const total = this.totals.get(key);
    if (!total) this.totals.set(key, { key, count, lastAt: at });
    else {
      total.count += count;
      total.lastAt = Math.max(total.lastAt, at);
    }
  }

  countOf(key: Key): number {
    return this.totals.get(key)?.count ?? 0;
  }

  /** Most often first. */
  ranked() {
    return [...this.totals.values()].sort((a, b) => b.count - a.count || b.lastAt - a.lastAt);
  }
}
