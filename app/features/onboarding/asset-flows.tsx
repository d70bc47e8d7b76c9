import { Link } from "@remix-run/react";
import type { Asset } from "#catalog/model/asset.ts";
import { canBeOnboarded } from "#catalog/model/onboarding/mapping.ts";
import { definitionPath, wizardPath } from "#catalog/model/paths.ts";
import type { DefinitionSummary } from "#catalog/onboarding";
import { AssetLink } from "../asset/asset-link.tsx";
import { useShell } from "../shell/shell-data.ts";
import { StateBadge } from "./state-badge.tsx";

interface Props {
  asset: Pick<Asset, "id" | "name" | "namespace" | "kind" | "status">;
  definitions: DefinitionSummary[];
}

/** Where an upstream table goes in the warehouse, or where a destination comes from. */
export function AssetFlows({ asset, definitions }: Props) {
  const { caller } = useShell();
  if (definitions.length === 0) {
    if (!canBeOnboarded(asset) || asset.status !== "present" || caller.role === "guest") return null;
    return (
      <p className="text-[13px] text-muted">
        No definition brings this to the warehouse.{" "}
        <Link to={wizardPath(asset.name)} className="link">
          Onboard it
        </Link>
      </p>
    );
  }
  return definitions.map(({ id, source, destination, state }) => (
    <p key={id} className="flex flex-wrap items-center gap-x-2 gap-y-1 text-[13px]">
      <span className="text-muted">{source.id === asset.id ? "Goes to" : "Loaded from"}</span>
      <AssetLink asset={source.id === asset.id ? destination : source} />
      <StateBadge state={state} />
      <Link to={definitionPath(id)} className="link">
        Definition
      </Link>
    </p>
  ));
}
