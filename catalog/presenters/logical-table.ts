import type { VisibleCatalog } from "#catalog/access";
import { alternativesOf, backingsOf, mainsOf } from "#catalog/alternatives";
import { readProfiles } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { assetById } from "#catalog/store";

/** How an asset stands to its other versions and pass-through views. */
export function describeLogicalTable(catalog: VisibleCatalog, { id }: Asset) {
  const main = mainsOf(catalog, [id]).get(id);
  const mainName = main && assetById(catalog, main.mainId)?.name;
  const behind = readProfiles(catalog, backingsOf(catalog, id));
  const described = behind.find(({ description }) => description);
  const table = behind.at(-1);
  return {
    /** The one to use, unless this is. With the `reason` of `view` it has the same rows. */
    useInstead: main && mainName ? { name: mainName, reason: main.reason } : null,
    alternatives: (alternativesOf(catalog, [id]).get(id) ?? []).map(({ name, reason }) => ({ name, reason })),
    /** For a pass-through view, the table whose rows it shows. */
    backing:
      table && table.kind !== "view"
        ? {
            name: table.name,
            rowCount: table.rowCount,
            sizeBytes: table.sizeBytes,
            modifiedAt: table.modifiedAt,
          }
        : null,
    /** For a pass-through view, the nearest description behind it. */
    backingDescription: described ? { name: described.name, text: described.description ?? "" } : null,
  };
}
