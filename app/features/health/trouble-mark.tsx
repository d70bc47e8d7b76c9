import { CornerDownRight } from "lucide-react";
import type { NodeTrouble } from "#catalog/health";
import { LightIcon } from "./lights.tsx";

const UPSTREAM = "Something upstream is failing";

/** For a node of the lineage graph. */
export function TroubleMark({ trouble }: { trouble: NodeTrouble | null }) {
  if (!trouble) return null;
  if (trouble.own) return <LightIcon light={trouble.severity} label={trouble.own} className="size-3.5" />;
  return (
    <span
      role="img"
      aria-label={UPSTREAM}
      title={UPSTREAM}
      className="flex shrink-0 items-center gap-0.5 font-medium text-warn"
    >
      <CornerDownRight className="size-3" /> At risk
    </span>
  );
}
