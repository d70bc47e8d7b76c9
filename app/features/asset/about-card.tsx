import type { ReactNode } from "react";
import { Card } from "#app/ui/layout.tsx";
import { Time } from "#app/ui/time.tsx";
import { Description } from "../curation/description.tsx";
import { ListField } from "../curation/list-field.tsx";
import { Owners } from "../curation/owners.tsx";
import { TagLinks } from "../curation/tags.tsx";
import { FromTool } from "../declared/origin.tsx";
import { AssetTerms } from "../glossary/asset-terms.tsx";
import { AskLink } from "../shell/ask-link.tsx";
import { useAssetPage } from "./asset-data.ts";
import { KeyFigures } from "./key-figures.tsx";

export function AboutCard() {
  const { asset, description } = useAssetPage();
  const { description: written, certified } = asset.lastEdited;
  const byline = written ? (
    <span className="text-muted text-xs">
      Written by {written.by}, <Time at={written.at} />
    </span>
  ) : (
    <FromTool tool={asset.describedIn} />
  );
  return (
    <Card title={asset.title ?? "About"} actions={byline}>
      <div className="space-y-3">
        <Description
          asset={asset}
          text={asset.description}
          rendered={description}
          override={asset.override}
        />
        <dl className="space-y-1 text-[13px]">
          <Line label={asset.owners.length > 1 ? "Owners" : "Owner"}>
            <Owners
              asset={asset}
              none={
                <>
                  None yet <AskLink small />
                </>
              }
            />
          </Line>
          {(asset.tags.length > 0 || asset.canEdit) && (
            <Line label="Tags">
              <ListField asset={asset} kind="tags" values={asset.tags}>
                <TagLinks tags={asset.tags} />
                <FromTool tool={asset.tagsIn} />
              </ListField>
            </Line>
          )}
          {certified && (
            <Line label="Certified">
              by {certified.by}, <Time at={certified.at} />
            </Line>
          )}
        </dl>
        <AssetTerms terms={asset.glossary} />
        <KeyFigures />
      </div>
    </Card>
  );
}

function Line({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="flex items-start gap-2 leading-6">
      <dt className="w-14 shrink-0 text-muted">{label}</dt>
      <dd className="min-w-0 flex-1">{children}</dd>
    </div>
  );
}
