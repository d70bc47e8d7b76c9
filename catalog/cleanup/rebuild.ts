import type { Asset } from "#catalog/model/asset.ts";
import { holdsRows } from "#catalog/model/removal.ts";
import type { Catalog } from "#catalog/store";
import { preparedFor } from "#db/queries.ts";

const statements = preparedFor((db) => ({
  rebuildingJob: db.$prepare<[number]>(
    `select 1 from lineage_nodes target
     cross join derivations on derivations.target_id = target.name_id
     cross join derivation_parents parents on parents.derivation_id = derivations.id
     cross join lineage_nodes parent on parent.name_id = parents.name_id
     left join assets on assets.id = parent.node
     left join verdicts on verdicts.asset_id = parent.node
     where target.node = ? and derivations.origin = 'job' and not derivations.superseded
     group by target.node
     having min(derivations.replaces)
       and min(coalesce(assets.status = 'present' and (assets.kind = 'routine' or not verdicts.removable)
         and parent.node <> target.node, 0))`,
  ),
}));

/**
 * A table can be rebuilt if its jobs replace it whole, from tables that will stay. Shards and tables that are appended
 * to hold history that their sources may no longer have.
 */
export function canBeRebuilt({ db }: Catalog, { id, kind }: Asset): boolean {
  if (kind === "family" || kind === "snapshot") return false;
  return !holdsRows(kind) || statements(db).rebuildingJob.get(id) !== undefined;
}
