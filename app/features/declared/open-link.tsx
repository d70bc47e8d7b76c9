import { ExternalLink } from "lucide-react";
import { buttonClass } from "#app/ui/button.tsx";
import { TOOL_TITLES } from "#catalog/model/declared.ts";
import { useAssetPage } from "../asset/asset-data.ts";

export function OpenInTool() {
  const { declared, kind } = useAssetPage().asset;
  if (!declared?.url) return null;
  // An exposure is declared in dbt, but lives elsewhere.
  const label =
    declared.tool === "dbt" ? `Open at ${declared.host}` : `Open in ${TOOL_TITLES[declared.tool]}`;
  return (
    <a
      href={declared.url}
      target="_blank"
      rel="noreferrer"
      className={buttonClass(kind === "dashboard" ? { variant: "primary" } : {})}
    >
      <ExternalLink aria-hidden /> {label}
    </a>
  );
}
