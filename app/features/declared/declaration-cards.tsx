import type { ReactNode } from "react";
import { Banner, Card, DetailList, Time } from "#app/ui/index.ts";
import type { Declarations } from "#catalog/declared";
import { DRIFT_TITLES } from "#catalog/model/declared.ts";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import type { Declares } from "#catalog/model/tools/tool.ts";
import { formatDuration, formatNumber } from "#catalog/util/format.ts";
import { SqlCard } from "../asset/code-cards.tsx";

type Node = Declarations["nodes"][number];

function titleOf({ tool, resourceType }: Node): string {
  const { resources }: Declares = TOOLS[tool].declares;
  return `${TOOLS[tool].title} ${resources[resourceType]?.title ?? resourceType}`;
}

function rowsOf(node: Node): [string, ReactNode][] {
  const { warnAfterMs, errorAfterMs } = node.freshness ?? {};
  const rows: [string, ReactNode][] = [
    ["Name", node.name],
    [TOOLS[node.tool].declares.projectTitle, node.project],
    ["Package", node.package !== node.project && node.package],
    [
      "File",
      node.file && (
        <span key="file" className="font-mono text-xs">
          {node.file}
        </span>
      ),
    ],
    [node.resourceType === "exposure" ? "Type" : "Materialized as", node.materialization],
    ["Group", node.group],
    ["Contract", node.hasContract && "enforced"],
    ["Tests", node.testCount > 0 && formatNumber(node.testCount)],
    ["Late after", warnAfterMs && formatDuration(warnAfterMs)],
    ["Stale after", errorAfterMs && formatDuration(errorAfterMs)],
    ["Last built", node.builtAt && <Time key="built" at={node.builtAt} />],
    ["Sheets", node.parts?.join(", ")],
  ];
  return rows.filter(([, value]) => value);
}

export function DeclarationCards({ nodes }: Pick<Declarations, "nodes">) {
  return nodes.map((node) => (
    <Card key={`${node.source} ${node.key}`} title={titleOf(node)}>
      <DetailList rows={rowsOf(node)} />
    </Card>
  ));
}

/** Shows the code of the first node that has any. */
export function CodeCards({ nodes }: Pick<Declarations, "nodes">) {
  const node = nodes.find(({ code }) => code.raw ?? code.compiled);
  if (!node) return null;
  const { raw, compiled } = node.code;
  return (
    <>
      {raw && <SqlCard title={TOOLS[node.tool].declares.codeTitle} sql={raw} copyLabel="Copy code" />}
      {compiled && compiled !== raw && (
        <details open={!raw} className="space-y-2">
          <summary className="w-fit text-[13px] text-muted hover:text-ink">As compiled</summary>
          <SqlCard title="Compiled SQL" sql={compiled} copyLabel="Copy SQL" />
        </details>
      )}
    </>
  );
}

export function DriftBanners({ drift }: Pick<Declarations, "drift">) {
  return drift.map(({ kind, severity, message, advice }) => (
    <Banner
      key={kind}
      tone={severity === "error" ? "bad" : "warn"}
      title={`Drift: ${DRIFT_TITLES[kind].toLowerCase()}`}
    >
      {message} {advice}
    </Banner>
  ));
}
