import { type Catalog, stateOf } from "../catalog.ts";
import type { AssetProfile } from "../model/asset.ts";

const WORK_TABLE = /^_|^(tmp|temp|scratch|zz+)_|_(tmp|temp|bak|bkp|backup|copy|old)(_?\d+)*$/i;
const SANDBOX = "sandbox";

/** The layers are listed in the order that data flows, so the later ones are the more finished. */
const liftOfLayer = stateOf("search.layers", ({ settings }) => {
  const flow = settings.layers.map(({ name }) => name).filter((name) => name !== SANDBOX);
  const lifts = new Map(flow.map((name, at) => [name, 0.92 + (0.16 * (at + 0.5)) / flow.length]));
  return lifts.set(SANDBOX, 0.6);
});

/** How likely an asset is to be the one wanted, whatever the query. It multiplies the score; 1 is ordinary. */
export function priorOf(catalog: Catalog, asset: AssetProfile): number {
  const { reads = 0, readers = 0 } = asset.usage ?? {};
  // Readers count for more than reads, which one scheduled job can inflate.
  const popularity = Math.min(1, Math.log10(1 + readers) / 3 + Math.log10(1 + reads) / 12);
  return (
    (1 + 0.25 * popularity) *
    (liftOfLayer(catalog).get(asset.layer ?? "") ?? 1) *
    (asset.certified ? 1.15 : 1) *
    (asset.deprecation ? 0.5 : 1) *
    (WORK_TABLE.test(asset.shortName) ? 0.6 : 1) *
    (asset.kind === "snapshot" || asset.status === "declared" ? 0.85 : 1)
  );
}
