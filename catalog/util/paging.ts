// The one shape of a list. A function takes a `Paging` and returns a `List`, which the API sends as it is.

export interface Paging {
  limit?: number;
  /** The `next` of the part before: an offset or, where items come and go quickly, the last id. */
  cursor?: number;
  /** Is told the whole list's length, so that a page can notice that it lies past the end. */
  onCounted?(total: number): void;
}

export interface List<Item> {
  /** Absent where counting would cost too much. */
  total?: number;
  items: Item[];
  next: string | null;
}

export const USUAL_LIMIT = 100;

export const WHOLE = { limit: Number.MAX_SAFE_INTEGER };

/** For a query's `limit` and `offset`. */
export const rangeOf = ({ limit = USUAL_LIMIT, cursor = 0 }: Paging) => ({ limit, offset: cursor });

/** What a list of known length has beside its items. */
export function counted(total: number, paging: Paging) {
  const { offset, limit } = rangeOf(paging);
  paging.onCounted?.(total);
  return { total, next: offset + limit < total ? String(offset + limit) : null };
}

/** A part of what is at hand in full. */
export function sliceOf<Item>(all: Item[], paging: Paging) {
  const { offset, limit } = rangeOf(paging);
  return { ...counted(all.length, paging), items: all.slice(offset, offset + limit) };
}

/** Takes one row more than the limit, which tells that the list goes on. With `idOf`, the cursor is an id. */
export function uncounted<Row>(rows: Row[], paging: Paging, idOf?: (row: Row) => number): List<Row> {
  const { offset, limit } = rangeOf(paging);
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), next: last ? String(idOf ? idOf(last) : offset + limit) : null };
}

export function mapItems<Found extends List<unknown>, Item>(
  list: Found,
  map: (item: Found["items"][number]) => Item,
): Omit<Found, "items"> & { items: Item[] } {
  return { ...list, items: list.items.map(map) };
}
