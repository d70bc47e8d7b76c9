import { withParams } from "#app/paths.ts";

/** Keeps the order that `current` has chosen, and starts again from the first page. */
export const searchPath = (q: string, current: URLSearchParams | string = ""): string =>
  `/search${withParams(current, { q, page: null })}`;
