import type { Command } from "commander";
import type { AssetDetail } from "#catalog/inventory/describe.ts";
import type { GlobalOptions } from "../options.ts";
import { columns, printResult } from "../output.ts";

export function register(program: Command): void {
  program
    .command("show")
    .description("describe a table, view, family or dataset")
    .argument("<name>", "a full name, or a shorter one that is unique")
    .action((name: string, _, command: Command) => run(name, command.optsWithGlobals()));
}

async function run(name: string, options: GlobalOptions): Promise<void> {
  const { withCatalog } = await import("../workspace.ts");
  const { ADMINISTRATOR } = await import("#catalog/access/caller.ts");
  const { describeAssetInFull, withOwnerNames } = await import("#catalog/inventory/describe.ts");
  const { adviceOn } = await import("#catalog/curation/deprecation.ts");
  const { summaryOfFacts } = await import("#catalog/inventory/fact-labels.ts");

  const asset = await withCatalog(options, (catalog) => describeAssetInFull(catalog, ADMINISTRATOR, name));
  const section = (title: string, lines: string[]) => (lines.length > 0 ? ["", title, ...lines] : []);
  printResult(options, withOwnerNames(asset), () => [
    `${asset.name} (${asset.kind}, ${asset.status})`,
    ...(asset.deprecation ? ["", `Deprecated. ${adviceOn(asset.deprecation)}`.trim()] : []),
    ...(asset.description ? ["", asset.description] : []),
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
    ...section("Starter query", asset.starterQuery?.split("\n").map((line) => `  ${line}`) ?? []),
  ]);
}

function curationRows({ owners, tags }: AssetDetail): string[][] {
  return [
    ["Owners", owners.map(({ name }) => name).join(", ")],
    ["Tags", tags.join(", ")],
  ].filter(([, value]) => value);
}
