import { ExternalLink } from "lucide-react";
import { buttonClass } from "#app/ui/button.tsx";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import { useAssetPage } from "../asset/asset-data.ts";

export function OpenInTool() {
  const { declared, kind } = useAssetPage().asset;
  if (!declared?.url) return null;
  const { title, declares } = TOOLS[declared.tool];
  const label = declares.opensNodes ? `Open in ${title}` : `Open at ${declared.host}`;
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
