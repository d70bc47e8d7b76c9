import { type Command, Option } from "commander";
import { type Lineage, lineageQuery, readLineage, sidesOf } from "#catalog/lineage";
import { groupBy } from "#catalog/util/group-by.ts";
import { type GlobalOptions, wholeNumber } from "../options.ts";
import { gapLines, printResult } from "../output.ts";
import { parseOptions } from "../parse-options.ts";
import { asAdministrator, withCatalog } from "../workspace.ts";

const TITLES = { up: "Upstream", down: "Downstream" };
type Side = keyof typeof TITLES;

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

async function run(name: string, options: GlobalOptions): Promise<void> {
  const query = parseOptions(lineageQuery, options);
  await withCatalog(options, (catalog) => {
    const read = (direction = query.direction) =>
      readLineage(asAdministrator(catalog), name, { ...query, direction });
    printResult(options, read(), ({ nodes, truncated, continues, gaps }) => {
      const start = labelOf(nodes[0]?.name, query.column);
      return [
        start,
        ...sidesOf(query.direction).flatMap((side) => ["", TITLES[side], ...tree(read(side), side, start)]),
        ...(truncated
          ? [
              "",
              `Only the nearest ${query.limit} on a side are shown, or fewer where edges are very many. Raise --limit for more.`,
            ]
          : []),
        ...(continues ? ["", "More lies beyond this depth."] : []),
        ...gapLines(gaps),
      ];
    });
  });
}

const labelOf = (name = "", column = "") => `${name} ${column}`.trim();

const DEEPEST_INDENT = 20;

/** Each table or column is opened once, however many ways lead to it. */
function tree({ nodes, edges }: Lineage, side: Side, start: string): string[] {
  const statuses = new Map(
    nodes.map(({ name, status, title }) => [name, title ?? status ?? "not in the catalog"]),
  );
  const branches = groupBy(
    edges.map(({ from, to, fromColumn, toColumn, flow, origins = [] }) => {
      const [source, target] = [labelOf(from, fromColumn), labelOf(to, toColumn)];
      const [near, label, name] = side === "up" ? [target, source, from] : [source, target, to];
      const notes = [flow, ...origins, statuses.get(name)].filter((word) => word && word !== "present");
      return [near, { label, note: notes.join(", ") }];
    }),
  );

  const lines: string[] = [];
  const opened = new Set<string>();
  const open = (label: string, depth: number) => {
    opened.add(label);
    return (branches.get(label) ?? []).map((branch) => ({ ...branch, depth })).reverse();
  };
  // When a whole struct was reached, one of its fields may be the root of another tree.
  for (const root of branches.keys()) {
    if (opened.has(root)) continue;
    const isStart = root.toLowerCase() === start.toLowerCase();
    if (!isStart) lines.push(`  ${root}`);
    const stack = open(root, isStart ? 1 : 2);
    for (let next = stack.pop(); next; next = stack.pop()) {
      const { label, note, depth } = next;
      const remark = opened.has(label) && branches.has(label) ? ", as above" : "";
      lines.push(`${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}${label} (${note})${remark}`);
      if (!opened.has(label)) stack.push(...open(label, depth + 1));
    }
  }
  return lines.length > 0 ? lines : ["  Nothing known."];
}
