// The glossary's own CSV: a row for each term, which is found by its name.
import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { BLANK_TERM, canEditTerm, shownLinks, termChanges, withChanges } from "#catalog/glossary";
import { requireRole } from "#catalog/model/caller.ts";
import { LIST, TEXT } from "#catalog/model/fields/field.ts";
import { ownerInput } from "#catalog/model/fields/standard.ts";
import { spellingKey, type TermContent, type TermField } from "#catalog/model/terms.ts";
import { currentTerms, lastEditorOf, type TermVersion, termNamed } from "#catalog/store";
import { csvLine, unescapeCell } from "#catalog/util/csv.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { splitList } from "#catalog/util/split-list.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { isOutdated, partOf, partsOf } from "./cells.ts";
import { inChunks } from "./export.ts";
import { meaningsFrom, requireDistinct } from "./headings.ts";
import { layoutBy, markdownIn, ownersIn } from "./other-catalogs.ts";
import { emptyPlan, type ImportPlan } from "./plan.ts";
import { type Format, noting, type SheetRow, spellingOf } from "./read-sheet.ts";

/** Fingerprints count on this order. */
const COLUMNS = (
  ["definition", "synonyms", "owner", "links", "dashboard_url", "dashboard_title"] as const
).map((name) => ({ name, plainForm: (name === "synonyms" || name === "links" ? LIST : TEXT).csv.plainForm }));

type Cells = Record<(typeof COLUMNS)[number]["name"], string>;

function cellsOf(
  catalog: VisibleCatalog,
  { definition, synonyms, owner, links, dashboard }: TermContent,
): Cells {
  return {
    definition,
    synonyms: synonyms.join(", "),
    owner: owner ?? "",
    links: shownLinks(catalog, links)
      .map(({ name }) => name)
      .join("\n"),
    dashboard_url: dashboard?.url ?? "",
    dashboard_title: dashboard?.title ?? "",
  };
}

export function exportGlossary(catalog: VisibleCatalog): AsyncGenerator<string> {
  return inChunks(["name", ...COLUMNS.map(({ name }) => name), "fingerprint"], linesOf(catalog));
}

function* linesOf(catalog: VisibleCatalog) {
  for (const { content } of currentTerms(catalog)) {
    const cells = cellsOf(catalog, content);
    const parts = COLUMNS.map((column) => partOf(column, cells[column.name], true));
    yield csvLine([content.name, ...COLUMNS.map(({ name }) => cells[name]), parts.join("-")]);
  }
}

const MEANINGS = meaningsFrom({
  name: "name term termname businessterm glossaryterm",
  definition: "definition description meaning",
  synonyms: "synonyms synonym aliases alias abbreviation acronym",
  owner: "owner owners",
  links: "links link officialdata",
  dashboard_url: "dashboardurl dashboard",
  dashboard_title: "dashboardtitle",
  fingerprint: "fingerprint",
});

const ownFormat: Format = {
  fits(spellings) {
    const meanings = spellings.map((spelling) => MEANINGS.get(spelling));
    return meanings.includes("name") && COLUMNS.some(({ name }) => meanings.includes(name));
  },
  layoutOf(header) {
    const headings = header.map((text) => ({ text, meaning: MEANINGS.get(spellingOf(text)) }));
    requireDistinct(headings);
    const entriesOf = (cells: string[]) =>
      cells.flatMap((cell, at) =>
        headings[at]?.meaning ? [[headings[at].meaning, unescapeCell(cell)]] : [],
      );
    return {
      ignoredColumns: headings.flatMap(({ text, meaning }) => (meaning ? [] : text)),
      read: (cells) => [{ cells: Object.fromEntries(entriesOf(cells)) }],
    };
  },
};

const openMetadata: Format = {
  fits: (spellings) => ["parent", "name", "displayname"].every((heading) => spellings.includes(heading)),
  layoutOf: (header) =>
    layoutBy(header, "name displayname description synonyms owner", (cell) => [
      {
        name: cell("displayname") || cell("name"),
        definition: markdownIn(cell("description")),
        // Its other files link to a term by the name, which so has to stay a synonym.
        synonyms: [cell("displayname") && cell("name"), cell("synonyms")].filter(Boolean).join(),
        owner: ownersIn(cell("owner"))[0],
      },
    ]),
};

/** It has names and descriptions too, which would pass for terms and definitions. */
const ofTables: Format = {
  fits: (spellings) =>
    spellings.some((it) => /^(column|table|subresource|(column)?glossaryterms)(name)?$/.test(it)),
  layoutOf() {
    throw new HeliosError(
      "invalid",
      'This file is about tables. Import it under "Edit in a spreadsheet", or with "helios curation import".',
    );
  },
};

export const GLOSSARY_FORMATS = [openMetadata, ofTables, ownFormat];

export async function planGlossary(catalog: VisibleCatalog, rows: SheetRow[]): Promise<ImportPlan> {
  const plan = emptyPlan();
  const firstRows = new Map<string, number>();
  const everNamed = new Set(
    catalog.db.$prepare("select distinct content ->> 'name' from term_versions").pluck().all(),
  );
  await forEachPaced(rows, (row) =>
    noting(plan.problems, row.row, () => {
      const { name = "" } = parseInput(termChanges, { name: row.cells.name ?? "" });
      const first = firstRows.get(spellingKey(name));
      if (first) throw new HeliosError("invalid", `Row ${first} has the same term.`);
      firstRows.set(spellingKey(name), row.row);
      const base = termNamed(catalog, name);
      // It was renamed or removed after the export.
      if (!base && row.cells.fingerprint && everNamed.has(name)) plan.outdatedCells++;
      else planTerm(catalog, plan, row, name, base);
    }),
  );
  return plan;
}

function planTerm(
  catalog: VisibleCatalog,
  plan: ImportPlan,
  row: SheetRow,
  name: string,
  base?: TermVersion,
): void {
  const old = base?.content ?? { ...BLANK_TERM, name };
  const before = cellsOf(catalog, old);
  const parts = partsOf(row.cells.fingerprint);
  const changed: Partial<Cells> = {};
  for (const [at, column] of COLUMNS.entries()) {
    const [cell, current] = [row.cells[column.name], before[column.name]];
    if (cell === undefined || column.plainForm(cell) === column.plainForm(current)) continue;
    const field = column.name.replace(/_.*/, "") as TermField;
    const isOwnImport = () => lastEditorOf(catalog, base?.termId ?? 0, field) === catalog.caller.id;
    const comparison = { cell, current, exported: parts?.[at], wasEdited: true, isOwnImport };
    if (base && parts && isOutdated(column, comparison)) plan.outdatedCells++;
    else changed[column.name] = row.isAddition && column.name === "synonyms" ? `${current},${cell}` : cell;
  }
  const content = withChanges(catalog, old, parseInput(termChanges, inputOf(changed, before)));
  const after = cellsOf(catalog, content);
  const fields = COLUMNS.map((column) => column.name).filter((field) => after[field] !== before[field]);
  if (base && fields.length === 0) return;
  if (!base) requireRole(catalog.caller, "steward", "add terms");
  if (!canEditTerm(catalog, old))
    throw new HeliosError("forbidden", `Only stewards and the owner of "${old.name}" can edit it.`);

  const place = { row: row.row, name: old.name, column: "" };
  plan.edits.push({ base, content });
  if (!base) plan.changes.push({ ...place, field: "new term", before: "", after: name });
  for (const field of fields)
    plan.changes.push({ ...place, field, before: before[field], after: after[field] || null });
}

function inputOf(changed: Partial<Cells>, before: Cells) {
  const { definition, synonyms, owner, links } = changed;
  const { dashboard_url: url, dashboard_title: title } = { ...before, ...changed };
  return {
    definition,
    synonyms: synonyms === undefined ? undefined : splitList(synonyms),
    owner:
      owner === undefined
        ? undefined
        : owner.trim()
          ? parseInput(z.object({ owner: ownerInput }), { owner }).owner
          : null,
    links: links === undefined ? undefined : splitList(links),
    dashboard: url.trim() ? { url: url.trim(), title: title.trim() || "Dashboard" } : null,
  };
}
