import { readColumns } from "#catalog/inventory";
import { linksOver, type NodeColumn, Schemas } from "#catalog/lineage";
import type { Asset, ColumnProfile } from "#catalog/model/asset.ts";
import { ancestorsOf } from "#catalog/model/column-names.ts";
import { isDefinedBySql } from "#catalog/model/facts.ts";
import { assetById, type Catalog, columnKeyFor, type DerivedEdgeWithColumns, stateOf } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { matchesAny } from "#catalog/util/patterns.ts";
import {
  type Claim,
  type Claims,
  descriptionsIn,
  ENFORCED,
  exposureIn,
  type Inflow,
  inherit,
} from "./claims.ts";
import { personalDataIn } from "./personal-data.ts";
import { type ColumnFinding, inheritedClaims, type PropagationResult } from "./store.ts";

const sensitiveTagTest = stateOf("sensitive tags", ({ settings: { sensitivity } }) => {
  const matches = matchesAny(sensitivity.tags, { ignoreCase: true });
  return (tag: string) => tag.toLowerCase() === sensitivity.personalTag.toLowerCase() || matches(tag);
});

const claimsByStruct = (offer: Claims) =>
  groupBy([...offer].flatMap(([key, claims]) => ancestorsOf(key).map((struct) => [struct, claims] as const)));

/** Works out assets from their parents' stored results. It caches, so it lasts for one transaction. */
export class Evaluator {
  private readonly offers = new Map<number, Claims>();
  private readonly columnKeys = new Map<number, (path: string) => string>();
  private readonly schemas: Schemas;

  constructor(private readonly catalog: Catalog) {
    this.schemas = new Schemas(catalog);
  }

  /** `uses` are the edges into the asset. */
  evaluate(asset: Asset, uses: DerivedEdgeWithColumns[]): PropagationResult {
    const columns = readColumns(this.catalog, asset.id);
    const inflows = this.inflowsOf(asset, columns, uses);
    const categoryOf = personalDataIn(asset.shortName);
    const outcome: PropagationResult = { inherited: new Map(), offered: new Map(), findings: [] };
    for (const column of columns) {
      const key = this.keyOf({ node: asset.id, path: column.path });
      const own = this.ownClaims(asset, column);
      const arriving = inflows.get(key);
      const inherited = arriving ? inherit(arriving, { isView: isDefinedBySql(asset.kind), own }) : [];
      const all = [...own, ...inherited];
      if (inherited.length > 0) outcome.inherited.set(key, inherited);
      if (all.length > 0) outcome.offered.set(key, all);
      if (asset.status === "missing" || asset.status === "out-of-scope") continue;

      const found = (kind: ColumnFinding["kind"], category: ColumnFinding["category"]) =>
        outcome.findings.push({ path: column.path, kind, category });
      // A view is fixed by protecting its base table, which has its own finding. A struct cannot take a policy tag;
      // only its fields can.
      if (exposureIn(inherited) && !isDefinedBySql(asset.kind) && column.type !== "STRUCT")
        found("exposed", null);
      const isUnclassified = descriptionsIn(all).length === all.length;
      const category = isUnclassified && categoryOf(column);
      if (category) found("personal", category);
    }
    this.offers.set(asset.id, outcome.offered);
    return outcome;
  }

  private inflowsOf(
    asset: Asset,
    columns: ColumnProfile[],
    uses: DerivedEdgeWithColumns[],
  ): Map<string, Inflow[]> {
    if (uses.every(({ from }) => this.offerOf(from).size === 0)) return new Map();
    const paths = new Map([[asset.id, columns.map(({ path }) => path)]]);
    const parents = new Set(uses.map(({ from }) => from));
    const inStructs = new Map([...parents].map((node) => [node, claimsByStruct(this.offerOf(node))]));
    return groupBy(
      linksOver(uses, paths, "up", this.schemas).map(({ from, to, flow, isMasked }) => {
        const key = this.keyOf(from);
        const own = this.offerOf(from.node).get(key) ?? [];
        // A copied struct has links for its fields. `TO_JSON_STRING` of one has none, and holds them all.
        const ofFields = (flow === "computed" && inStructs.get(from.node)?.get(key)) || [];
        return [this.keyOf(to), { flow, claims: isMasked ? [] : [...own, ...ofFields.flat()] }] as const;
      }),
    );
  }

  private keyOf({ node, path }: NodeColumn): string {
    const columnKey = this.columnKeys.get(node) ?? columnKeyFor(this.catalog, node);
    this.columnKeys.set(node, columnKey);
    return columnKey(path);
  }

  private offerOf(node: number): Claims {
    const offer = this.offers.get(node) ?? this.storedOffer(node);
    this.offers.set(node, offer);
    return offer;
  }

  private storedOffer(node: number): Claims {
    const offer = inheritedClaims(this.catalog, node);
    const asset = assetById(this.catalog, node);
    if (!asset) return offer;
    for (const column of readColumns(this.catalog, node)) {
      const own = this.ownClaims(asset, column);
      const key = this.keyOf({ node: asset.id, path: column.path });
      if (own.length > 0) offer.set(key, [...own, ...(offer.get(key) ?? [])]);
    }
    return offer;
  }

  /** A missing table is no origin, though values may still pass through it, as through a job's scratch table. */
  private ownClaims(
    asset: Asset,
    { path, description, tags = [], policyTags, override }: ColumnProfile,
  ): Claim[] {
    if (asset.status === "missing") return [];
    const claim = (kind: Claim["kind"], value: string) => ({ kind, value, assetId: asset.id, path, hops: 0 });
    const rewords = override?.sourceText ?? undefined;
    return [
      ...(description?.trim() ? [{ ...claim("description", description), rewords }] : []),
      ...tags.filter(sensitiveTagTest(this.catalog)).map((tag) => claim("tag", tag)),
      ...(policyTags?.length ? [claim("policy", ENFORCED)] : []),
    ];
  }
}
