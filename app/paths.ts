// Addresses within the portal. Remix's links add the sub-path; give anything else to `useHref`.
import { assetPath } from "#catalog/model/paths.ts";

export { assetPath };

type Changes = Record<string, string | number | boolean | null | undefined>;

/** A query string with some values changed. Empty and false ones are left out. */
export function withParams(current: URLSearchParams | string, changes: Changes): string {
  const params = new URLSearchParams(current);
  for (const [name, value] of Object.entries(changes)) {
    if (value || value === 0) params.set(name, String(value));
    else params.delete(name);
  }
  return `?${params}`;
}

export const columnPath = (asset: string, column: string): string =>
  assetPath(asset) + withParams("", { column });

export const pipelinePath = (id: number): string => `/health/pipelines?id=${id}`;
