import { type IconName, RowIcon } from "#app/ui/index.ts";
import type { AssetKind } from "#catalog/model/asset.ts";

export const KINDS: Record<AssetKind, { label: string; icon: IconName }> = {
  table: { label: "Table", icon: "table-2" },
  view: { label: "View", icon: "eye" },
  "materialized-view": { label: "Materialized view", icon: "scan-eye" },
  external: { label: "External table", icon: "cloud-download" },
  snapshot: { label: "Snapshot", icon: "camera" },
  collection: { label: "Collection", icon: "braces" },
  event: { label: "Event", icon: "radio" },
  routine: { label: "Routine", icon: "square-function" },
  family: { label: "Sharded table", icon: "layers" },
  dataset: { label: "Dataset", icon: "database" },
  dashboard: { label: "Dashboard", icon: "chart-column" },
};

export function KindIcon({ kind, className = "size-4 text-muted" }: { kind: AssetKind; className?: string }) {
  const { icon, label } = KINDS[kind];
  return <RowIcon name={icon} label={label} className={className} />;
}
