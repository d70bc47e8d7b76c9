// How likely an asset is to be the one wanted, whatever the query.

import { alternativesOf, mainsOf } from "#catalog/alternatives";
import type { AssetProfile } from "#catalog/model/asset.ts";
import { type Catalog, derivedEdgesOf, stateOf } from "#catalog/store";
import { recentAudience } from "#catalog/usage";
import { analyse } from "./text/words.ts";
import { worthOf } from "./weights.ts";

const WORK_TABLE = /^_|^(tmp|temp|scratch|zz+)_|_(tmp|temp|bak|bkp|backup|copy|old)(_?\d+)*$/i;
const SANDBOX = "sandbox";
const READ_COLUMNS_KEPT = 100;

/** From -0.5 to 0.5. The layers are listed in the order that data flows, so the later ones are the more finished. */
const finishOfLayer = stateOf("search.layers", ({ settings }) => {
  const flow = settings.layers.map(({ name }) => name).filter((name) => name !== SANDBOX);
  return new Map(flow.map((name, at) => [name, (at + 0.5) / flow.length - 0.5]));
});

export function standingOf(catalog: Catalog, asset: AssetProfile) {
  const { id, shortName, kind, layer } = asset;
  const main = mainsOf(catalog, [id]).get(id);
  const mainId = main?.mainId ?? (alternativesOf(catalog, [id]).has(id) ? id : 0);
  const sources = [...new Set(derivedEdgesOf(catalog, [id], "up").map(({ from }) => from))];
  const mains = mainsOf(catalog, mainId ? sources : []);
  const parents = sources.filter(
    (parent) => parent > 0 && parent !== id && (mains.get(parent)?.mainId ?? parent) !== mainId,
  );
  const audience = asset.usage?.readers && kind !== "dataset" ? recentAudience(catalog, id) : undefined;
  const mostRead = [...(audience?.byColumn ?? [])].sort(([, a], [, b]) => b - a).slice(0, READ_COLUMNS_KEPT);
  const traits = {
    name: shortName,
    /** By a column's term, the people who read it. */
    columnReaders: Object.fromEntries(mostRead.map(([path, count]) => [analyse(path).asColumn, count])),
    standing: {
      readers: Math.log1p(audience?.count ?? 0),
      certified: Number(asset.certified),
      deprecated: Number(asset.deprecation !== null),
      layer: finishOfLayer(catalog).get(layer ?? "") ?? 0,
      scratch: Number(layer === SANDBOX || WORK_TABLE.test(shortName)),
      sideline: Number(kind === "snapshot" || kind === "routine" || asset.status === "declared"),
    },
  };
  return { traits, mainId, parents, isOldVersion: main?.reason === "version" };
}

export type Traits = ReturnType<typeof standingOf>["traits"];

/** Before the shortlist is ranked, standing multiplies the score of the words. 1 is ordinary. */
const asFactor = (worth: number) => Math.exp(worth / 12);

export const priorOf = ({ standing }: Traits): number => asFactor(worthOf(standing));

export const liftOfChildren = (count: number): number => asFactor(worthOf({ builtOn: Math.log1p(count) }));
