import { type Command, Option } from "commander";
import type { Lineage } from "#catalog/lineage/read-lineage.ts";
import { type GlobalOptions, wholeNumber } from "../options.ts";
import { printResult } from "../output.ts";

interface Options extends GlobalOptions {
  direction: "up" | "down" | "both";
  depth?: number;
  limit?: number;
  column?: string;
}

export function register(program: Command): void {
  program
    .command("lineage")
    .description("show where a table or column comes from, and what is made from it")
    .argument("<name>", "a full name, or a shorter one that is unique")
    .addOption(
      new Option("--direction <side>", "which way to look").choices(["up", "down", "both"]).default("both"),
    )
    .option("--depth <hops>", "how far to look (default: to the end)", wholeNumber)
    .option("--limit <count>", "the most to show on each side (default: 2000)", wholeNumber)
    .option("--column <path>", "follow one column, such as address.city")
    .action((name: string, _, command: Command) => run(name, command.optsWithGlobals()));
}

async function run(name: string, options: Options): Promise<void> {
  const { withCatalog } = await import("../workspace.ts");
  const { ADMINISTRATOR } = await import("#catalog/access/caller.ts");
  const { lineageQuery, readLineage } = await import("#catalog/lineage/read-lineage.ts");
  const { parseInput } = await import("#catalog/model/validation.ts");

  const query = parseInput(lineageQuery, options);
  const lineage = await withCatalog(options, (catalog) => readLineage(catalog, ADMINISTRATOR, name, query));
  printResult(options, lineage, () => [
    [lineage.nodes[0]?.name, options.column].filter(Boolean).join(" "),
    ...(query.direction === "down" ? [] : ["", "Upstream", ...tree(lineage, "up", options.column)]),
    ...(query.direction === "up" ? [] : ["", "Downstream", ...tree(lineage, "down", options.column)]),
    ...(lineage.truncated
      ? ["", `Only the nearest ${query.limit} on a side are shown. Raise --limit for more.`]
      : []),
    ...(lineage.continues ? ["", "More lies beyond this depth."] : []),
  ]);
}

const DEEPEST_INDENT = 20;

/** Each table or column is opened once, however many ways lead to it. */
function tree({ nodes, edges }: Lineage, side: "up" | "down", column = ""): string[] {
  const remarks = new Map(nodes.map(({ name, status }) => [name, status ?? "not in the catalog"]));
  const labelOf = (name = "", path = "") => `${name} ${path}`.trim();
  const start = labelOf(nodes[0]?.name, column).toLowerCase();
  const branches = new Map<string, { label: string; note: string }[]>();
  for (const { from, to, fromColumn, toColumn, flow, origins = [] } of edges) {
    const [source, target] = [labelOf(from, fromColumn), labelOf(to, toColumn)];
    const [near, label, name] = side === "up" ? [target, source, from] : [source, target, to];
    const note = [flow, ...origins, remarks.get(name)]
      .filter((word) => word && word !== "present")
      .join(", ");
    if (!branches.get(near)?.push({ label, note })) branches.set(near, [{ label, note }]);
  }

  // A struct's fields start branches of their own.
  const fieldsOf = (label: string, outer: string) =>
    column !== "" && label.toLowerCase().startsWith(`${outer}.`);
  const roots = [...branches.keys()].filter(
    (label) => label.toLowerCase() === start || fieldsOf(label, start),
  );
  const opened = new Set(roots);
  const below = (label: string, depth: number) =>
    (branches.get(label) ?? []).map((branch) => ({ ...branch, depth })).reverse();
  const stack = roots.toReversed().flatMap((label) => below(label, 1));
  const lines = [];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { label, note, depth } = next;
    const isRepeat = opened.has(label) && branches.has(label);
    lines.push(
      `${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}${label} (${note})${isRepeat ? ", as above" : ""}`,
    );
    if (!opened.has(label)) stack.push(...below(label, depth + 1));
    opened.add(label);
  }
  return lines.length > 0 ? lines : ["  Nothing known."];
}
