import { hash as digest } from "node:crypto";
import type { Asset } from "#catalog/model/asset.ts";
import { columnKeyIn } from "#catalog/model/column-names.ts";
import { type Catalog, markChanged } from "#catalog/store";
import { keyedBy, preparedFor } from "#db/queries.ts";
import { columnFindings, descriptionHeirs, inheritances } from "#db/schema/propagation.ts";
import { type Claims, descriptionsIn } from "./claims.ts";
import type { Category } from "./personal-data.ts";

export type FindingKind = (typeof columnFindings.$inferSelect)["kind"];

export interface ColumnFinding {
  path: string;
  kind: FindingKind;
  category: Category | null;
}

/** Everything that is computed for one asset. */
export interface PropagationResult {
  inherited: Claims;
  /** Its own claims and the inherited ones. */
  offered: Claims;
  findings: ColumnFinding[];
}

const outcomeOf = preparedFor((db) => db.select().from(inheritances).where(keyedBy(inheritances, "assetId")));

const statements = preparedFor((db) => ({
  save: db.$prepare(
    "insert or replace into inheritances (asset_id, offer_hash, findings_hash, claims) values (?, ?, ?, ?)",
  ),
  forgetOrigins: db.delete(descriptionHeirs).where(keyedBy(descriptionHeirs, "assetId")),
  addOrigin: db.$prepare(
    "insert or ignore into description_heirs (asset_id, origin_dataset_id) select ?, dataset_id from assets where id = ?",
  ),
  forgetFindings: db.delete(columnFindings).where(keyedBy(columnFindings, "assetId")),
  addFinding: db.$prepare(
    `insert into column_findings (asset_id, column_key, kind, path, dataset_id, name, category, dismissed)
     values (:id, :columnKey, :kind, :path, :datasetId, :name, :category,
       exists (select 1 from dismissals where asset_id = :id and column_key = :columnKey and kind = :kind))`,
  ),
}));

const hashOf = (value: unknown) => digest("sha1", JSON.stringify(value), "base64url");

export function inheritedClaims({ db }: Catalog, assetId: number): Claims {
  return new Map(JSON.parse(outcomeOf(db).get({ assetId })?.claims ?? "[]"));
}

/** Call inside a transaction. Says whether what the asset passes on has changed. */
export function savePropagationResult(
  catalog: Catalog,
  asset: Asset,
  { inherited, offered, findings }: PropagationResult,
): boolean {
  const run = statements(catalog.db);
  const { id, datasetId, name } = asset;
  const stored = outcomeOf(catalog.db).get({ assetId: id });
  const claims = JSON.stringify([...inherited]);
  const offerHash = hashOf([...offered]);
  const findingsHash = hashOf([name, findings]);
  const isNew = {
    claims: claims !== (stored?.claims ?? "[]"),
    offer: offerHash !== stored?.offerHash,
    findings: findingsHash !== stored?.findingsHash,
  };
  if (isNew.claims || isNew.offer || isNew.findings) run.save.run(id, offerHash, findingsHash, claims);

  if (isNew.claims) {
    markChanged(catalog, id);
    run.forgetOrigins.run({ assetId: id });
    const origins = descriptionsIn([...inherited.values()].flat()).map(({ assetId }) => assetId);
    for (const origin of new Set(origins)) run.addOrigin.run(id, origin);
  }
  if (isNew.findings) {
    run.forgetFindings.run({ assetId: id });
    for (const finding of findings) {
      const key = columnKeyIn(asset.namespace)(finding.path);
      run.addFinding.run({ ...finding, id, datasetId, columnKey: key, name: `${name}.${key}`.toLowerCase() });
    }
  }
  return isNew.offer;
}
