import {
  Braces,
  Camera,
  ChartColumn,
  CloudDownload,
  Database,
  Eye,
  Layers,
  type LucideIcon,
  Radio,
  ScanEye,
  Table2,
} from "lucide-react";
import type { AssetKind } from "#catalog/model/asset.ts";

export const KINDS: Record<AssetKind, { label: string; icon: LucideIcon }> = {
  table: { label: "Table", icon: Table2 },
  view: { label: "View", icon: Eye },
  "materialized-view": { label: "Materialized view", icon: ScanEye },
  external: { label: "External table", icon: CloudDownload },
  snapshot: { label: "Snapshot", icon: Camera },
  collection: { label: "Collection", icon: Braces },
  event: { label: "Event", icon: Radio },
  family: { label: "Sharded table", icon: Layers },
  dataset: { label: "Dataset", icon: Database },
  dashboard: { label: "Dashboard", icon: ChartColumn },
};

export function KindIcon({ kind, className = "size-4 text-muted" }: { kind: AssetKind; className?: string }) {
  const { icon: Icon, label } = KINDS[kind];
  return <Icon role="img" aria-label={label} className={`shrink-0 ${className}`} />;
}
