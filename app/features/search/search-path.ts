import { assetPath, columnPath, withParams } from "#app/paths.ts";
import type { Hit } from "#catalog/search";

/** Keeps the order that `current` has chosen, and starts again from the first page. */
export const searchPath = (q: string, current: URLSearchParams | string = ""): string =>
  `/search${withParams(current, { q, page: null })}`;

/** A result that was found by a column opens on that column. */
export function hitPath({ name, why }: Hit): string {
  const column = why.name.marks.length === 0 && !why.isNamed && why.columns[0]?.path.text;
  return column ? columnPath(name, column) : assetPath(name);
}
