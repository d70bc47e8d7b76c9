import { Link } from "@remix-run/react";
import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Card, Stat, StatRow, Time } from "#app/ui/index.ts";
import { usageWordsOf } from "#catalog/model/fact-labels.ts";
import { termPath } from "#catalog/model/paths.ts";
import type { termsOfAsset } from "#catalog/store";
import { countOf, formatBytes, formatCompact, formatNumber } from "#catalog/util/format.ts";
import { Description } from "../curation/description.tsx";
import { ListField } from "../curation/list-field.tsx";
import { Owners } from "../curation/owners.tsx";
import { PlainFieldEditor } from "../curation/plain-field.tsx";
import { TagLinks } from "../curation/tags.tsx";
import { FromTool } from "../declared/origin.tsx";
import { DomainField } from "../domains/domain-field.tsx";
import { AskLink } from "../shell/ask-link.tsx";
import { useAssetPage } from "./asset-data.ts";
import { ShortLink } from "./asset-link.tsx";

function AssetTerms({ terms }: { terms: ReturnType<typeof termsOfAsset> }) {
  if (terms.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-2 text-[13px]">
      <span className="text-muted">Official source of</span>
      {terms.map(({ id, name, columns }) => (
        <Link key={id} to={termPath(id)} prefetch="intent" className="flex max-w-full hover:opacity-80">
          <Badge tone="accent" title={columns.length > 0 ? `In ${columns.join(", ")}` : undefined}>
            <BookOpen aria-hidden /> {name}
          </Badge>
        </Link>
      ))}
    </div>
  );
}

/** Is it fresh, how large is it, and do others rely on it? */
function KeyFigures() {
  const { asset } = useAssetPage();
  if (asset.dashboard && asset.usage && !asset.dashboard.mergedInto) {
    return (
      <div className="border-t pt-3">
        <StatRow>
          <Stat label="Last used">
            <Time at={asset.dashboard.lastUsedAt} />
          </Stat>
          <Stat label="Queries in 30 days">{formatNumber(asset.usage.reads)}</Stat>
          <Stat label="Accounts in 30 days">{formatNumber(asset.usage.readers)}</Stat>
        </StatRow>
      </div>
    );
  }
  if (asset.kind === "dataset" || asset.kind === "dashboard") return null;
  const isRoutine = asset.kind === "routine";
  if (isRoutine && asset.modifiedAt === null && !asset.usage) return null;
  const { use, user } = usageWordsOf(asset.kind);
  const rows = asset.backing ?? (asset.kind !== "view" && asset.kind !== "external" ? asset : undefined);
  const { modifiedAt } = rows ?? asset;
  const isDefinition = !asset.backing && (asset.kind === "view" || isRoutine);
  return (
    <div className="border-t pt-3">
      <StatRow>
        {modifiedAt !== null && (
          <Stat label={isDefinition ? "Definition changed" : "Last changed"}>
            <Time at={modifiedAt} />
          </Stat>
        )}
        {rows && rows.rowCount !== null && (
          <Stat label={asset.kind === "collection" ? "Documents" : "Rows"}>
            {asset.facts.rowsEstimated && <span className="font-normal text-muted text-xs">about </span>}
            {formatCompact(rows.rowCount)}
          </Stat>
        )}
        {rows && rows.sizeBytes !== null && <Stat label="Size">{formatBytes(rows.sizeBytes)}</Stat>}
        {asset.shards && <Stat label="Shards">{formatNumber(asset.shards.count)}</Stat>}
        {!isRoutine && <Stat label="Columns">{formatNumber(asset.columnCount)}</Stat>}
        {asset.usage && (
          <Stat label="Last 30 days">
            {countOf(asset.usage.reads, use)}
            {asset.usage.readers > 0 && (
              <span className="font-normal text-muted text-xs"> by {countOf(asset.usage.readers, user)}</span>
            )}
          </Stat>
        )}
      </StatRow>
    </div>
  );
}

export function AboutCard() {
  const { asset, description, plainFields } = useAssetPage();
  const { description: written, certified } = asset.lastEdited;
  const others = asset.alternatives.filter(({ name }) => name !== asset.backing?.name);
  const byline = written ? (
    <span className="text-muted text-xs">
      Written by {written.by}, <Time at={written.at} />
    </span>
  ) : asset.description === null && asset.backingDescription ? (
    <span className="text-muted text-xs">
      From <ShortLink name={asset.backingDescription.name} />
    </span>
  ) : (
    <FromTool tool={asset.describedIn} />
  );
  return (
    <Card title={(asset.kind !== "dashboard" && asset.title) || "About"} actions={byline}>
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
          {(asset.domain || (asset.kind === "dataset" && asset.canEdit)) && (
            <Line label="Domain">
              <DomainField asset={asset} />
            </Line>
          )}
          {(asset.tags.length > 0 || asset.canEdit) && (
            <Line label="Tags">
              <ListField asset={asset} kind="tags" values={asset.tags}>
                <TagLinks tags={asset.tags} />
                <FromTool tool={asset.tagsIn} />
              </ListField>
            </Line>
          )}
          {plainFields.map((field) => (
            <Line key={field.name} label={field.title}>
              <PlainFieldEditor asset={asset} field={field} />
            </Line>
          ))}
          {asset.backing && (
            <Line label="Rows of">
              <ShortLink name={asset.backing.name} />
            </Line>
          )}
          {others.length > 0 && (
            <Line label="Also as">
              <span className="flex flex-wrap gap-x-3">
                {others.map(({ name }) => (
                  <ShortLink key={name} name={name} />
                ))}
              </span>
            </Line>
          )}
          {certified && (
            <Line label="Certified">
              by {certified.by}, <Time at={certified.at} />
            </Line>
          )}
          {!certified && asset.certifiedByLabel && (
            <Line label="Certified">
              by the label <code>{asset.certifiedByLabel}</code>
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
      <dt className="min-w-14 shrink-0 text-muted">{label}</dt>
      <dd className="min-w-0 flex-1">{children}</dd>
    </div>
  );
}
