import { Card } from "#app/ui/layout.tsx";
import { Markdown } from "#app/ui/markdown.tsx";
import { AskLink } from "../shell/ask-link.tsx";
import { useAssetPage } from "./asset-data.ts";
import { KeyFigures } from "./key-figures.tsx";

export function AboutCard() {
  const { asset, description } = useAssetPage();
  return (
    <Card title={asset.title ?? "About"}>
      <div className="space-y-3">
        {description ? (
          <Markdown {...description} />
        ) : (
          <p className="text-muted">Nobody has described this yet.</p>
        )}
        <div className="flex flex-wrap items-center gap-2 text-[13px]">
          <span className="text-muted">Owner</span>
          {asset.owners.map(({ name }) => name).join(", ") || (
            <>
              None yet <AskLink small />
            </>
          )}
        </div>
        <KeyFigures />
      </div>
    </Card>
  );
}
