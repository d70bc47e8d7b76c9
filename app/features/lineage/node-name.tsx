import { CircleDashed } from "lucide-react";
import type { LineageNode } from "#catalog/lineage";
import { AssetLink } from "../asset/asset-link.tsx";
import { KindIcon } from "../asset/kinds.tsx";

export const OUTSIDE = "Not in the catalog";

export function NodeIcon({ kind }: Pick<LineageNode, "kind">) {
  const className = "size-3.5 shrink-0 text-muted";
  return kind ? (
    <KindIcon kind={kind} className={className} />
  ) : (
    <CircleDashed role="img" aria-label={OUTSIDE} className={className} />
  );
}

/** A link to the asset, or the bare name of a table outside the catalog. */
export function NodeName({ node, tab }: { node: LineageNode; tab?: string }) {
  const { kind } = node;
  if (kind) return <AssetLink asset={{ ...node, kind }} tab={tab} />;
  return (
    <span title={OUTSIDE} className="inline-flex gap-2 font-mono text-[13px] text-muted *:first:mt-0.5">
      <NodeIcon kind={null} />
      <span className="wrap-anywhere min-w-0">{node.name}</span>
    </span>
  );
}
