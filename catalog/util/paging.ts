/** A part of a list. */
export interface ListRange {
  offset: number;
  limit: number;
}

/** A list's query. The portal asks for a numbered page, and programs for a range of their own choosing. */
export type Paged<Query = unknown> = Omit<Query, "page"> & { page?: number; range?: ListRange };

export function rangeOf({ page = 1, range }: Paged, pageSize: number): ListRange {
  return range ?? { offset: (page - 1) * pageSize, limit: pageSize };
}

export const firstOf = (limit: number): ListRange => ({ offset: 0, limit });

export const WHOLE = firstOf(Number.MAX_SAFE_INTEGER);

export function within<Item>(items: Item[], { offset, limit }: ListRange): Item[] {
  return items.slice(offset, offset + limit);
}
