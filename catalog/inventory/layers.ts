import { z } from "zod";
import { type Catalog, stateOf } from "../catalog.ts";
import type { Asset } from "../model/asset.ts";
import { matchesAny } from "../model/patterns.ts";

const patterns = z.array(z.string().min(1)).default([]);

const layer = z.strictObject({
  name: z.string().min(1),
  description: z.string().optional(),
  datasets: patterns,
  tables: patterns,
});

const named = (...words: string[]) => words.flatMap((word) => [word, `${word}_*`, `*_${word}`]);

/** In the order that data flows. The default recognises the names that most warehouses use. */
export const layerSettings = z.array(layer).prefault([
  {
    name: "raw",
    description: "Data as it arrives",
    datasets: named("raw", "src", "source", "landing", "bronze"),
  },
  { name: "staging", description: "Cleaned and renamed", datasets: named("staging", "stg", "silver") },
  { name: "core", description: "The shared model of the business", datasets: named("core", "dwh") },
  { name: "mart", description: "Ready for reports", datasets: named("mart", "marts", "gold", "reporting") },
  {
    name: "sandbox",
    description: "Personal and temporary work",
    datasets: named("sandbox", "scratch", "tmp", "temp", "playground"),
  },
]);

const matchers = stateOf("layers", ({ settings }) =>
  settings.layers.map(({ name, datasets, tables }) => ({
    name,
    hasDataset: matchesAny(datasets, { ignoreCase: true }),
    hasTable: matchesAny(tables, { ignoreCase: true }),
  })),
);

/** A table's own name decides before its dataset's, and the last match wins: `sandbox_core` is a sandbox. */
export function layerOf(
  catalog: Catalog,
  asset: Pick<Asset, "kind" | "dataset" | "shortName">,
): string | null {
  const layers = matchers(catalog);
  const byTable =
    asset.kind === "dataset" ? undefined : layers.findLast((it) => it.hasTable(asset.shortName));
  return (byTable ?? layers.findLast((it) => it.hasDataset(asset.dataset)))?.name ?? null;
}
