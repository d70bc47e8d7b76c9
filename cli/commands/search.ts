import { type Command, Option } from "commander";
import { sentencesOn } from "#catalog/model/interpretation.ts";
import { SORTS, type Sort } from "#catalog/model/search-syntax.ts";
import {
  type GlossaryAnswer,
  type PresentedHit,
  type PresentedSearch,
  presentSearch,
} from "#catalog/presenters";
import { DEEPEST_RESULT, searchInput, servingIndex, updateEmbeddedIndex } from "#catalog/search";
import { countOf } from "#catalog/util/format.ts";
import { pageParam } from "#catalog/util/validation.ts";
import { type GlobalOptions, wholeNumber } from "../options.ts";
import { columns, printable, printResult } from "../output.ts";
import { parseOptions } from "../parse-options.ts";
import { asAdministrator, withCatalog } from "../workspace.ts";

function describeTerm(term: GlossaryAnswer): string[] {
  const { name, synonyms, definition, owner, links, dashboard } = term;
  const rows = [
    ...(owner ? [["Owner", owner.title]] : []),
    ...links.map(({ name, column, gone, deprecation }) => [
      column ? "Column" : "Data",
      gone ? `${name} (gone)` : deprecation ? `${name} (deprecated)` : name,
    ]),
    ...("metric" in term && term.metric.formula ? [["Formula", term.metric.formula]] : []),
    ...(dashboard ? [["Dashboard", `${dashboard.title} <${dashboard.url}>`]] : []),
  ];
  return [
    synonyms.length > 0 ? `${name} (${synonyms.join(", ")})` : name,
    ...definition.split("\n").map((line) => `  ${line}`.trimEnd()),
    ...columns(rows, "  "),
    "",
  ];
}

interface Options extends GlobalOptions {
  limit: number;
  page: number;
  sort: Sort;
}

export function register(program: Command): void {
  program
    .command("search")
    .description("find tables by name, column, description or meaning")
    .argument("<words...>", "words, a name or filters, as in the search box; -word excludes")
    .allowUnknownOption()
    .option("--limit <n>", "results on a page", wholeNumber, 10)
    .option("--page <n>", "which page to show", wholeNumber, 1)
    .addOption(new Option("--sort <order>", "the order of results").choices(SORTS).default("relevance"))
    .action((words: string[], _, command: Command) => {
      const mistyped = words.find((word) => /^--[a-z]/.test(word));
      if (mistyped) command.error(`error: unknown option '${mistyped}'`);
      return run(words.join(" "), command.optsWithGlobals());
    });
}

async function run(q: string, options: Options): Promise<void> {
  const { page, ...input } = parseOptions(searchInput.extend({ page: pageParam }), { ...options, q });
  const result = await withCatalog(options, async (catalog) => {
    if (!servingIndex(catalog)) {
      console.error("Building the search index…");
      await updateEmbeddedIndex(catalog);
    }
    const cursor = (page - 1) * input.limit;
    const { next, ...found } = await presentSearch(asAdministrator(catalog), { ...input, cursor });
    return { ...found, pageCount: Math.ceil(Math.min(found.total, DEEPEST_RESULT) / input.limit) };
  });
  for (const notice of result.notices) console.error(printable(notice));
  printResult(options, result, () => [...result.answers.flatMap(describeTerm), ...describe(result)]);
}

function describe({ total, results, ...interpretation }: Omit<PresentedSearch, "next">): string[] {
  if (total === 0) return ["Nothing matches. Try fewer words or filters."];
  return [
    ...sentencesOn(interpretation),
    ...results.flatMap(describeHit),
    results.length < total ? `${results.length} of ${countOf(total, "result")}` : countOf(total, "result"),
  ];
}

function describeHit(hit: PresentedHit): string[] {
  const { name, kind, layer, certified, deprecation, owners, alert, alternatives, why } = hit;
  const signals = [
    kind,
    kind === "dashboard" && why.name.text,
    layer,
    certified && "certified",
    deprecation && "deprecated",
    owners[0]?.name,
  ];
  const columns = why.columns.map(({ path, description }) =>
    description ? `${path.text} (${description.text})` : path.text,
  );
  if (why.moreColumns > 0) columns.push(`${why.moreColumns} more`);
  const details = [
    why.description?.text,
    columns.length > 0 && `columns: ${columns.join(", ")}`,
    ...why.others.map(({ field, value }) => `${field}: ${value.text}`),
    alternatives.length > 0 && `also: ${alternatives.join(", ")}`,
    alert && `alert: ${alert.title}`,
  ];
  return [
    `${name} (${signals.filter(Boolean).join(", ")})`,
    ...details.filter(Boolean).map((line) => `  ${line}`),
    "",
  ];
}
