// An impact analysis as text, for a terminal or for a pull request.
import { EFFECT_REASONS } from "#catalog/model/effects.ts";
import { describeGaps, type LineageGap } from "#catalog/model/lineage-gaps.ts";
import type { BranchImpact, Impact, ImpactRow } from "#catalog/presenters";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { columns } from "./output.ts";

export interface Format {
  heading(text: string): string;
  paragraph(text: string): string;
  item(text: string): string;
  table(header: string[], rows: string[][]): string[];
}

export const PLAIN: Format = {
  heading: (text) => text,
  paragraph: (text) => text,
  item: (text) => `  ${text}`,
  table: (header, rows) => columns([header, ...rows], "  "),
};

/** Names come from the warehouse, and must not become links or markup. An underscore inside a word is neither. */
const escaped = (text: string) =>
  text
    .replace(/\s+/g, " ")
    .replace(/[\\`*[\]<>|~&$]|(?<![a-z\d_])_+|_+(?![a-z\d_])/gi, (marks) => marks.replace(/./g, "\\$&"));

export const MARKDOWN: Format = {
  heading: (text) => `### ${escaped(text)}`,
  paragraph: escaped,
  item: (text) => `- ${escaped(text)}`,
  table: (header, rows) =>
    [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(escaped).join(" | ")} |`),
};

/** Where no job log covers an asset it may be in use, and so may a dashboard for as long as it is listed. */
export const breaksInUse = ({ breaks, reads, kind }: ImpactRow): boolean =>
  breaks && (reads !== 0 || kind === "dashboard");

function counts(rows: ImpactRow[]): string {
  const dashboards = rows.filter(({ kind }) => kind === "dashboard").length;
  return `${countOf(rows.length - dashboards, "asset")} and ${countOf(dashboards, "dashboard")}`;
}

function reach(
  format: Format,
  rows: ImpactRow[],
  { ofColumn = false, verb = "breaks", where = "" },
): string[] {
  if (rows.length === 0) return [format.paragraph(`Nothing${where} is known to depend on it.`)];
  const broken = rows.filter(({ breaks }) => breaks);
  const cells = (row: ImpactRow) => [
    row.title ? `${row.name} (${row.title})` : row.name,
    row.kind ?? "not in the catalog",
    row.breaks ? verb : row.effect === "possible" ? "unknown" : "still runs",
    ofColumn ? EFFECT_REASONS[row.effect] : `built from ${row.via?.shortName}`,
    row.reads === null ? "unknown" : formatNumber(row.reads),
    row.owners.map(({ name }) => name).join(", "),
  ];
  const owners = new Set(rows.flatMap(({ owners }) => owners.map(({ name }) => name)));
  const unowned = rows.filter(({ owners }) => owners.length === 0).length;
  const whom = [
    owners.size > 0 && `Tell ${[...owners].join(", ")}.`,
    unowned > 0 && `Nobody owns ${formatNumber(unowned)} of these.`,
  ];
  return [
    format.paragraph(
      `It reaches ${counts(rows)}, and ${verb} ${broken.length > 0 ? counts(broken) : "none"}.`,
    ),
    "",
    ...format.table(
      ["Asset", "Kind", "Outcome", "Why", "Reads in 30 days", "Owners"],
      [...broken, ...rows.filter(({ breaks }) => !breaks)].map(cells),
    ),
    "",
    format.paragraph(whom.filter(Boolean).join(" ")),
  ];
}

function caveats(format: Format, gaps: LineageGap[]): string[] {
  const lines = [
    ...describeGaps(gaps),
    ...gaps.filter((it) => it.reason === "truncated").map((it) => it.message),
  ];
  return lines.length === 0
    ? []
    : ["", format.heading("This may be incomplete"), "", ...lines.map(format.item)];
}

function stopped(format: Format, pipelines: Impact["pipelines"], verb = "stops"): string[] {
  if (pipelines.length === 0) return [];
  const items = pipelines.map(({ namespace, name }) => format.item(`${name} (${namespace})`));
  return ["", format.paragraph(`It ${verb} ${countOf(items.length, "pipeline")}:`), "", ...items];
}

/** A pull request is read by people who may not know who reads what, so accounts are only counted. */
function ownReaders(format: Format, count: number | null | undefined): string[] {
  return count ? ["", format.paragraph(`It had ${countOf(count, "reader")} in 30 days.`)] : [];
}

export function describeImpact(format: Format, { name, column, items, pipelines, gaps }: Impact): string[] {
  const [itself, ...rows] = items;
  return [
    format.heading(`If ${[name, column].filter(Boolean).join(".")} is dropped or renamed`),
    "",
    ...reach(format, rows, { ofColumn: column !== null }),
    ...stopped(format, pipelines),
    ...ownReaders(format, itself?.readers?.count),
    ...caveats(format, gaps),
  ];
}

function titleOf({ name, column, change, from, to }: BranchImpact["changes"][number]): string {
  const subject = [name, column].filter(Boolean).join(".");
  if (change === "renamed") return `${subject} is dropped, or renamed to ${to}`;
  if (change === "retyped") return `${subject} is retyped from ${from} to ${to}`;
  if (change === "moved")
    return `${subject} is no longer built: its model has another alias, schema or database`;
  return change === "removed" ? `${subject} is no longer built` : `${subject} is dropped`;
}

export function describeBranch(format: Format, { compared, changes, gaps }: BranchImpact): string[] {
  return [
    format.paragraph(
      `Compared ${countOf(compared, "model")} with the catalog, and found ${countOf(changes.length, "drop, rename or new type", "drops, renames or new types")}.`,
    ),
    ...changes.flatMap((it) => [
      "",
      format.heading(titleOf(it)),
      "",
      ...reach(format, it.items, {
        ofColumn: it.column !== null,
        where: " outside the branch",
        verb: it.change === "retyped" ? "may break" : "breaks",
      }),
      ...stopped(format, it.pipelines, it.change === "retyped" ? "may stop" : "stops"),
      ...ownReaders(format, it.readerCount),
    ]),
    ...caveats(format, gaps),
  ];
}
