import type { Command } from "commander";
import { describeDeclarations } from "#catalog/declared";
import { dashboardTitle, withOwnerNames } from "#catalog/model/asset.ts";
import { signatureOf, summaryOfFacts } from "#catalog/model/fact-labels.ts";
import { adviceOn } from "#catalog/model/fields/standard.ts";
import { type AssetDetail, describeAssetInFull } from "#catalog/presenters";
import { dayOf } from "#catalog/util/time.ts";
import type { GlobalOptions } from "../options.ts";
import { columns, printResult } from "../output.ts";
import { asAdministrator, withCatalog } from "../workspace.ts";

export function register(program: Command): void {
  program
    .command("show")
    .description("describe a table, view, family, routine, dashboard or dataset")
    .argument("<name>", "a full name, or a shorter one that is unique")
    .action((name: string, _, command: Command) => run(name, command.optsWithGlobals()));
}

async function run(name: string, options: GlobalOptions): Promise<void> {
  const [asset, { reads }] = await withCatalog(options, (whole) => {
    const catalog = asAdministrator(whole);
    return [describeAssetInFull(catalog, name), describeDeclarations(catalog, name)] as const;
  });
  const section = (title: string, lines: string[]) => (lines.length > 0 ? ["", title, ...lines] : []);
  const indented = (text?: string | null) => text?.split("\n").map((line) => `  ${line}`) ?? [];
  const { routine } = asset.facts;
  const description = asset.description ?? asset.backingDescription?.text;
  printResult(options, withOwnerNames(asset), () => [
    `${asset.name} (${asset.kind}, ${asset.status})`,
    ...(asset.deprecation ? ["", `Deprecated. ${adviceOn(asset.deprecation)}`.trim()] : []),
    ...(description ? ["", description] : []),
    ...section("Details", columns([...curationRows(asset), ...summaryOfFacts(asset)], "  ")),
    ...section(
      "Columns",
      columns(
        asset.columns.map(({ path, type, mode, description }) => [
          path,
          mode === "repeated" ? `ARRAY<${type}>` : type,
          description ?? "",
        ]),
        "  ",
      ),
    ),
    ...section(
      "Reads from",
      columns(
        reads.map((read) => [read.name, read.columns.join(", ")]),
        "  ",
      ),
    ),
    ...section("Signature", indented(routine && signatureOf(asset.name, routine))),
    ...section("Definition", indented(routine?.body)),
    ...section("Starter query", indented(asset.starterQuery)),
  ]);
}

function curationRows({ owners, tags, dashboard, ...asset }: AssetDetail): string[][] {
  return [
    ["Title", dashboardTitle(asset) ?? ""],
    ["Use instead", asset.useInstead?.name ?? ""],
    ["Rows of", asset.backing?.name ?? ""],
    ["Also as", asset.alternatives.map(({ name }) => name).join(", ")],
    ["Domain", asset.domain?.name ?? ""],
    ["Owners", owners.map(({ name }) => name).join(", ")],
    ["Tags", tags.join(", ")],
    ["Last used", dashboard ? dayOf(dashboard.lastUsedAt) : ""],
    ["Viewers", dashboard?.viewers?.map(({ account }) => account).join(", ") ?? ""],
    ["Link", dashboard?.url ?? ""],
  ].filter(([, value]) => value);
}
