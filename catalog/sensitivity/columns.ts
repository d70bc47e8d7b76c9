// Columns as `readColumns` gives them, with what they inherit.

import { audienceOf, hiddenDatasets, type VisibleCatalog } from "#catalog/access";
import { readColumns } from "#catalog/inventory";
import type { ColumnProfile } from "#catalog/model/asset.ts";
import { hasRole } from "#catalog/model/caller.ts";
import { assetById, type Catalog, columnKeyFor } from "#catalog/store";
import { keyedBy, preparedFor } from "#db/queries.ts";
import { columnFindings } from "#db/schema/propagation.ts";
import { type Claim, conflictingDescriptions, ENFORCED, exposureIn } from "./claims.ts";
import { CATEGORIES, type Category } from "./personal-data.ts";
import { inheritedClaims } from "./store.ts";

export interface Origin {
  /** Full name. */
  asset: string;
  shortName: string;
  column: string;
}

export interface DescribedColumn extends ColumnProfile {
  /** Present where `description` is that of an upstream column. */
  inheritedFrom?: Origin;
}

/** A `from` is null where the reader may not see the origin: that a value is sensitive is no secret. */
export interface AnnotatedColumn extends DescribedColumn {
  /** Two upstream columns whose descriptions differ, so that none is inherited. */
  disagreeing?: Origin[];
  inheritedTags?: { tag: string; from: Origin | null }[];
  /** A view's column, to which the policy tag of the table beneath applies. */
  protectedBy?: { from: Origin | null };
  /** The values of a policy-tagged column can be read here without that tag. */
  exposedFrom?: { from: Origin | null };
  /** For stewards: the sort of personal data that it seems to hold. */
  looksPersonal?: string;
}

type OriginOf = (claim: Claim) => Origin | null;

/** Whoever may see the inheriting column may also see the rest of its dataset. */
export function originsFor(catalog: Catalog, heirId: number): OriginOf {
  const hidden = hiddenDatasets(audienceOf(catalog));
  const known = new Map<number, ReturnType<typeof assetById>>();
  const asset = (id: number) => known.get(id) ?? known.set(id, assetById(catalog, id)).get(id);
  return ({ assetId, path }) => {
    const origin = asset(assetId);
    if (!origin || (hidden.has(origin.datasetId) && origin.datasetId !== asset(heirId)?.datasetId))
      return null;
    return { asset: origin.name, shortName: origin.shortName, column: path };
  };
}

function withDescription(column: ColumnProfile, claims: Claim[], originOf: OriginOf): DescribedColumn {
  const [only, rival] = conflictingDescriptions(claims);
  const inheritedFrom = only && !rival && !column.description?.trim() && originOf(only);
  return inheritedFrom ? { ...column, description: only.value, inheritedFrom } : column;
}

/** Safe for anyone who may see the asset, as the search index must be: it holds no text from a restricted dataset. */
export function describedColumns(catalog: Catalog, assetId: number): DescribedColumn[] {
  const columns = readColumns(catalog, assetId);
  const inherited = inheritedClaims(catalog, assetId);
  if (inherited.size === 0) return columns;
  const originOf = originsFor(catalog, assetId);
  const columnKey = columnKeyFor(catalog, assetId);
  return columns.map((column) =>
    withDescription(column, inherited.get(columnKey(column.path)) ?? [], originOf),
  );
}

const findingsOf = preparedFor((db) =>
  db.select().from(columnFindings).where(keyedBy(columnFindings, "assetId")),
);

export function annotatedColumns(catalog: VisibleCatalog, assetId: number): AnnotatedColumn[] {
  const inherited = inheritedClaims(catalog, assetId);
  const originOf = originsFor(catalog, assetId);
  const columnKey = columnKeyFor(catalog, assetId);
  const findings = findingsOf(catalog.db).all({ assetId });
  const findingsByKey = new Map(findings.map((finding) => [`${finding.kind} ${finding.columnKey}`, finding]));

  return readColumns(catalog, assetId).map((column) => {
    const key = columnKey(column.path);
    const claims = inherited.get(key) ?? [];
    const annotated: AnnotatedColumn = { ...withDescription(column, claims, originOf) };

    const described = conflictingDescriptions(claims).flatMap((claim) => originOf(claim) ?? []);
    if (described.length > 1) annotated.disagreeing = described.slice(0, 2);
    const tags = claims.filter(({ kind }) => kind === "tag");
    if (tags.length > 0)
      annotated.inheritedTags = tags.map((tag) => ({ tag: tag.value, from: originOf(tag) }));

    const exposure = exposureIn(claims);
    const protection = claims.find(({ kind, value }) => kind === "policy" && value === ENFORCED);
    if (protection) annotated.protectedBy = { from: originOf(protection) };
    else if (exposure && !findingsByKey.get(`exposed ${key}`)?.dismissed) {
      annotated.exposedFrom = { from: originOf(exposure) };
    }
    const personal = findingsByKey.get(`personal ${key}`);
    if (personal && !personal.dismissed && hasRole(catalog.caller, "steward")) {
      annotated.looksPersonal = CATEGORIES[personal.category as Category];
    }
    return annotated;
  });
}
