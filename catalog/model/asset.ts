import type { DomainMembership } from "./domains.ts";
import { type Column, TABLE_KINDS } from "./facts.ts";
import type { Deprecation } from "./fields/field.ts";
import type { FieldWith, Values } from "./fields/registry.ts";
import type { DeclaringTool } from "./tools/registry.ts";

export const ASSET_KINDS = [...TABLE_KINDS, "family", "dataset", "dashboard"] as const;
export type AssetKind = (typeof ASSET_KINDS)[number];

export const ASSET_STATUSES = ["present", "missing", "unreachable", "out-of-scope", "declared"] as const;
export type AssetStatus = (typeof ASSET_STATUSES)[number];

/** An asset's identity, and the few crawled facts that lists show and sort by. */
export interface Asset {
  id: number;
  namespace: string;
  name: string;
  kind: AssetKind;
  project: string;
  dataset: string;
  /** The last part of the name: `orders`, `events_*`, or a dataset's own name. */
  shortName: string;
  /** The dataset that holds this asset. A dataset's is its own id. */
  datasetId: number;
  status: AssetStatus;
  statusSince: number;
  firstSeenAt: number;
  modifiedAt: number | null;
  rowCount: number | null;
  sizeBytes: number | null;
  columnCount: number;
  shardCount: number;
}

export interface Owner {
  /** An e-mail address, or a team's name. */
  name: string;
  type: "person" | "team";
  /** What to show: the person's full name where the directory has it. */
  title: string;
}

/** Present if a person's description replaces the source's. */
export interface Override {
  sourceText: string | null;
  /** The source has said something new since the description was written. */
  sourceChanged: boolean;
}

export type PlainValues = { [F in FieldWith<{ isPlain: true }>]: Values[F] | null };

/** What the sources and people say about an asset, merged. People's words win. */
export interface AssetProfile extends Asset, PlainValues {
  title: string | null;
  description: string | null;
  override?: Override;
  /** Present where the text beneath any edit is a tool's and not the warehouse's. */
  describedIn?: DeclaringTool;
  labels: Record<string, string>;
  layer: string | null;
  /** That of its dataset. */
  domain: DomainMembership | null;
  owners: Owner[];
  /** Named in Helios, named by the asset's own source, or inherited. */
  ownersFrom: "edit" | "source" | "dataset" | null;
  /** Present where `owners` or `tags` are those that a tool declares. */
  ownersIn?: DeclaringTool;
  tagsIn?: DeclaringTool;
  tags: string[];
  /** Names and synonyms of the glossary terms that point at this asset. */
  terms: string[];
  certified: boolean;
  /** Present where a label certifies it, which only the warehouse can take back. */
  certifiedByLabel?: string;
  deprecation: Deprecation | null;
  /** Reads and distinct readers in the last 30 days; null where no job log covers the asset. */
  usage: { reads: number; readers: number } | null;
}

export interface ColumnProfile extends Column {
  override?: Override;
  describedIn?: DeclaringTool;
  tags?: string[];
}

/** Programs get owners as plain names. */
export function withOwnerNames<T extends { owners: Owner[] }>({ owners, ...asset }: T) {
  return { ...asset, owners: owners.map(({ name }) => name), ownerDetails: owners };
}

export interface UsageTotals {
  reads: number;
  readers: number;
}

export const idsOf = <Id>(rows: readonly { id: Id }[]): Id[] => rows.map(({ id }) => id);
export const assetIdsOf = (rows: readonly { assetId: number }[]): number[] =>
  rows.map(({ assetId }) => assetId);

/** A dashboard goes by its title, since its name may be only an id. */
export const dashboardTitle = (asset: {
  kind: AssetKind | null;
  title?: string | null;
}): string | undefined => (asset.kind === "dashboard" && asset.title) || undefined;

export const labelOf = (asset: Parameters<typeof dashboardTitle>[0] & Pick<Asset, "shortName">): string =>
  dashboardTitle(asset) ?? asset.shortName;
