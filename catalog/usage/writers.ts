import type { Caller } from "../access/caller.ts";
import type { Catalog } from "../catalog.ts";
import { computeCost, ratesIn } from "../cleanup/verdicts/cost.ts";
import { crawledFacts } from "../inventory/assets.ts";
import type { Asset } from "../model/asset.ts";
import { groupBy } from "../model/group-by.ts";
import { type AssetWrite, everyWrite } from "./history.ts";
import type { Reader } from "./pattern.ts";
import { queryShower } from "./queries.ts";

const WRITERS_SHOWN = 10;

/** Null unless some figure is known. */
const sumOf = (figures: (number | null)[]) =>
  figures.reduce((sum, figure) => (figure === null ? sum : figure + (sum ?? 0)), null);

/** What wrote an asset and at what cost, latest first. `shown` says what the caller may know of a writer. */
export function writersOf<Writer>(
  catalog: Catalog,
  caller: Caller,
  asset: Asset,
  since: number,
  shown: (reader: Reader) => Writer,
) {
  const newestFirst = [...everyWrite(catalog, { ids: [asset.id], since })].sort((a, b) => b.at - a.at);
  const groups = groupBy(
    newestFirst.map((write) => [JSON.stringify([shown(write.reader), write.kind]), write]),
  );
  const rates = ratesIn(catalog.settings.cleanup, crawledFacts(catalog, asset.datasetId).location);
  const costOf = ({ bytesBilled, ...reserved }: AssetWrite) =>
    bytesBilled === null && reserved.reservedSlotMs === 0
      ? null
      : computeCost({ ...reserved, bytesBilled: bytesBilled ?? 0 }, rates);
  const sqlOf = queryShower(catalog, caller);
  return [...groups.values()].slice(0, WRITERS_SHOWN).map((writes) => {
    const { reader, kind, at, patternId } = writes[0] as (typeof writes)[number];
    return {
      ...shown(reader),
      kind,
      count: writes.reduce((sum, { count }) => sum + count, 0),
      lastAt: at,
      bytesBilled: sumOf(writes.map(({ bytesBilled }) => bytesBilled)),
      cost: sumOf(writes.map(costOf)),
      slotMs: sumOf(writes.map(({ slotMs }) => slotMs)),
      sql: sqlOf(patternId),
    };
  });
}
