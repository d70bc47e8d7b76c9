import { formatBytes, formatDuration, formatInstant, formatNumber } from "#catalog/util/format.ts";
import type { AssetProfile } from "./asset.ts";
import type { Facts, Partitioning, Routine } from "./facts.ts";
import type { Label } from "./labels.ts";
import { routineIdOf } from "./names.ts";
import { isUpstream } from "./systems.ts";

interface Described
  extends Pick<AssetProfile, "kind" | "namespace" | "rowCount" | "sizeBytes" | "modifiedAt" | "labels"> {
  facts: Facts;
  /** The table whose rows a view shows. */
  backing: Pick<AssetProfile, "rowCount" | "sizeBytes"> | null;
  shards: { count: number; oldest: { suffix: string }; newest: { suffix: string } } | null;
}

function describePartitioning({ column, by, range, filterRequired, expiresAfterMs }: Partitioning): string {
  return [
    `${column ?? "ingestion time"}, ${range ? `from ${range.start} to ${range.end} in steps of ${range.interval}` : `by ${by}`}`,
    filterRequired && "queries must filter on it",
    expiresAfterMs && `kept for ${formatDuration(expiresAfterMs)}`,
  ]
    .filter(Boolean)
    .join("; ");
}

/** As in its CREATE statement, with a parameter on each line. */
export function signatureOf(name: string, { parameters, returns }: Routine): string {
  const lines = parameters.map(
    ({ mode, name, type }) => `\n  ${[mode, name, type].filter(Boolean).join(" ")}`,
  );
  const list = lines.length > 0 ? `${lines.join(",")}\n` : "";
  return `${routineIdOf(name)}(${list})${returns ? `\nRETURNS ${returns}` : ""}`;
}

export const labelText = ([key, value]: Label): string => (value ? `${key}: ${value}` : key);

const known = <T>(value: T | null | undefined, format: (value: T) => string) =>
  value === null || value === undefined ? undefined : format(value);

/** The crawled facts in words, as pairs of label and value, for the asset page and `helios show`. */
export function summaryOfFacts({ facts, shards, kind, backing, ...asset }: Described): [string, string][] {
  const { rowCount, sizeBytes } = backing ?? asset;
  const list = (items?: string[]) => items?.join(", ");
  const rows: [string, string | undefined][] = [
    ["Server", isUpstream(asset.namespace) ? asset.namespace : undefined],
    ["Type", facts.routine?.type],
    ["Language", facts.routine?.language],
    ["Subject", known(facts.eventSchema, ({ subject, version }) => `${subject}, version ${version}`)],
    ["Compatibility", facts.eventSchema?.compatibility],
    [
      kind === "collection" ? "Documents" : "Rows",
      known(rowCount, (rows) => `${facts.rowsEstimated ? "about " : ""}${formatNumber(rows)}`),
    ],
    ["Size", known(sizeBytes, formatBytes)],
    [
      "Shards",
      known(shards, (it) => `${formatNumber(it.count)}, from ${it.oldest.suffix} to ${it.newest.suffix}`),
    ],
    ["Location", facts.location],
    ["Replicas in", list(facts.replicaLocations)],
    [
      "Partitioned by",
      facts.partitionKey ??
        known(facts.partitioning, describePartitioning) ??
        list(facts.external?.hive?.keys),
    ],
    ["Partitions", known(facts.partitionCount, formatNumber)],
    ["Clustered by", list(facts.clustering)],
    ["Primary key", list(facts.primaryKey)],
    ["File format", facts.external?.format],
    ["Files", list(facts.external?.uris)],
    ["Streaming", facts.streaming ? "rows are arriving now" : undefined],
    ["Linked from", facts.linkedFrom],
    ["Storage billing", known(facts.billingModel, (model) => `${model} bytes`)],
    ["New tables expire after", known(facts.defaultTableExpirationMs, formatDuration)],
    ["New partitions expire after", known(facts.defaultPartitionExpirationMs, formatDuration)],
    ["Time travel", known(facts.timeTravelHours, (hours) => formatDuration(hours * 3_600_000))],
    ["Created", kind === "family" ? undefined : known(facts.createdAt, formatInstant)],
    ["Modified", known(asset.modifiedAt, formatInstant)],
    [kind === "family" ? "Newest shard expires" : "Expires", known(facts.expiresAt, formatInstant)],
    ["Labels", list(Object.entries(asset.labels).map(labelText))],
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}

/** A table is read, and a routine is called. */
export const usageWordsOf = (kind: string | null) =>
  kind === "routine"
    ? { use: "call", uses: "Calls", used: "called", user: "caller", users: "Callers" }
    : { use: "read", uses: "Reads", used: "read", user: "reader", users: "Readers" };
