// Works out what a sheet would change, and every reason why it cannot. It writes nothing.
import { isDeepStrictEqual } from "node:util";
import { and, eq } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { domainNamed, readProfile, requireEditor } from "#catalog/inventory";
import type { ColumnProfile } from "#catalog/model/asset.ts";
import { changesInput } from "#catalog/model/changes.ts";
import { type Field, fieldNamed } from "#catalog/model/fields/registry.ts";
import { curatedAssets, type Edit, type Stored, type TermEdit } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { splitList } from "#catalog/util/split-list.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { edits } from "#db/schema/curation.ts";
import { editOf, lookupsFor, requireNoLabelLifted } from "../edits-of.ts";
import { COLUMNS, cellOf, FIELD_COLUMNS, type FieldColumn, isOutdated, partsOf, TERMS } from "./cells.ts";
import { noting, type Problem, type SheetRow } from "./read-sheet.ts";
import { groupByAsset, type RowSubject, withSubjects } from "./subjects.ts";
import { TermLinks } from "./term-links.ts";

export const IMPORT_REASON = "CSV import";

export interface PlannedChange {
  row: number;
  name: string;
  column: string;
  field: string;
  /** What readers see now. */
  before: string;
  /** Null where an edit is withdrawn. */
  after: string | null;
}

export interface ImportPlan {
  changes: PlannedChange[];
  edits: (Edit | TermEdit)[];
  problems: Problem[];
  /** Cells that nobody touched in the file, and that have changed in the catalog since its export. */
  outdatedCells: number;
  /** Datasets that keep their domain, because the rows of their tables name several, or another. */
  undecidedDatasets: string[];
}

export const emptyPlan = (): ImportPlan => ({
  changes: [],
  edits: [],
  problems: [],
  outdatedCells: 0,
  undecidedDatasets: [],
});

interface Planning {
  catalog: VisibleCatalog;
  plan: ImportPlan;
  terms: TermLinks;
  /** The domains that the rows of tables name. */
  votes: { row: number; datasetId: number; domain: string }[];
  /** By the asset that is deprecated. */
  replacements: Map<number, { row: number; replacementId: number }>;
}

export async function planCuration(catalog: VisibleCatalog, rows: SheetRow[]): Promise<ImportPlan> {
  const plan = emptyPlan();
  const planning: Planning = {
    catalog,
    plan,
    terms: new TermLinks(catalog),
    votes: [],
    replacements: new Map(),
  };
  const rowsByAsset = await groupByAsset(catalog, rows, plan.problems);
  await forEachPaced(withSubjects(catalog, rowsByAsset), ({ rows, subjectOf }) => {
    const bySubject = new Map<ColumnProfile | undefined, { row: SheetRow; subject: RowSubject }>();
    for (const row of rows) {
      noting(plan.problems, row.row, () => {
        const subject = subjectOf(row);
        const first = bySubject.get(subject.column)?.row;
        bySubject.set(subject.column, { row: first ? merged(first, row) : row, subject });
      });
    }
    for (const { row, subject } of bySubject.values())
      noting(plan.problems, row.row, () => planRow(planning, row, subject));
  });
  planDomains(planning);
  refuseCircles(planning);
  return { ...plan, edits: [...plan.edits, ...planning.terms.edits] };
}

type Heading = (typeof COLUMNS)[number];

const isList = (heading: Heading) => !("field" in heading) || fieldNamed(heading.field).kind === "list";

/** Two rows about one thing must agree, unless they only add. */
function merged(first: SheetRow, again: SheetRow): SheetRow {
  const cells = { ...again.cells, ...first.cells };
  for (const heading of COLUMNS) {
    const { name, plainForm } = heading;
    const [one = "", other = ""] = [first.cells[name], again.cells[name]];
    if (plainForm(one) === plainForm(other) || (first.isAddition && !(one && other))) continue;
    if (!first.isAddition || !isList(heading))
      throw new HeliosError("invalid", `Row ${first.row} gives the same thing different ${name}.`);
    cells[name] = `${one}\n${other}`;
  }
  return { ...first, cells };
}

function planRow(planning: Planning, row: SheetRow, subject: RowSubject): void {
  const { plan, terms, votes } = planning;
  const { asset, column } = subject;
  const changed = changedCells(planning, row, subject);
  const place = { row: row.row, name: asset.name, column: column?.path ?? "" };
  const byField = groupBy(changed.map((it) => ["field" in it.heading ? it.heading.field : undefined, it]));
  for (const [field, cells] of byField) {
    const cell = cells[0]?.cell ?? "";
    if (field === "domain" && asset.kind !== "dataset") {
      for (const domain of splitList(cell)) votes.push({ row: row.row, datasetId: asset.datasetId, domain });
    } else if (field) {
      planEdit(planning, row.row, subject, field, inputOf(row, cells as ChangedCell<FieldColumn>[]));
    } else {
      const names = terms.relink(subject, cell);
      if (names) subject.requireMeant?.();
      if (names)
        plan.changes.push({
          ...place,
          field: TERMS.name,
          before: subject.terms.join(", "),
          after: names.join(", "),
        });
    }
  }
}

interface ChangedCell<H = Heading> {
  heading: H;
  cell: string;
}

function changedCells({ catalog, plan, terms }: Planning, row: SheetRow, subject: RowSubject): ChangedCell[] {
  const parts = partsOf(row.cells.fingerprint);
  return COLUMNS.flatMap((heading, at) => {
    const { name, plainForm } = heading;
    const given = row.cells[name];
    if (given === undefined) return [];
    const current = cellOf(subject, heading);
    const cell = row.isAddition && isList(heading) ? `${current}\n${given}` : given;
    if (cell === current || plainForm(cell) === plainForm(current)) return [];
    const field = "field" in heading ? heading.field : undefined;
    if (field && subject.column && !fieldNamed(field).onColumns) {
      const advice = `${isList(heading) ? "Name them" : "Give it"} in the row of the asset itself.`;
      throw new HeliosError(
        "invalid",
        `Columns have no ${field === "certified" ? "certification" : field}. ${advice}`,
      );
    }
    if (!parts) return { heading, cell };
    const stored = field && subject.curated?.[field];
    const wasEdited = field ? stored !== undefined : terms.wasEverLinked(subject.asset.id);
    const isOwnImport = () => (stored ? isImportedBy(catalog, stored) : terms.areOwn(subject));
    if (!isOutdated(heading, { cell, current, exported: parts[at], wasEdited, isOwnImport }))
      return { heading, cell };
    plan.outdatedCells++;
    return [];
  });
}

function isImportedBy({ db, caller }: VisibleCatalog, { editId }: Stored): boolean {
  const isTheirs = and(eq(edits.author, caller.id), eq(edits.reason, IMPORT_REASON));
  return Boolean(
    db
      .select({ id: edits.id })
      .from(edits)
      .where(and(eq(edits.id, editId), isTheirs))
      .get(),
  );
}

/** Puts a record together from its cells. A "no" in its first column withdraws it whole. */
function inputOf(row: SheetRow, cells: ChangedCell<FieldColumn>[]): unknown {
  const inputs = cells.map(({ heading, cell }) => heading.read(cell));
  const main = FIELD_COLUMNS.find(({ field }) => field === cells[0]?.heading.field) as FieldColumn;
  if (fieldNamed(main.field).kind !== "record") return inputs[0];
  const said = row.cells[main.name]?.trim();
  return inputs.includes(null) || (said && main.read(said) === null) ? null : Object.assign({}, ...inputs);
}

function planEdit(
  { catalog, plan, replacements }: Planning,
  row: number,
  subject: RowSubject,
  field: Field,
  input: unknown,
): void {
  const { asset, column, curated } = subject;
  const changes = parseInput(changesInput, { [field]: input });
  requireNoLabelLifted(catalog, asset.id, changes);
  const target = { assetId: asset.id, column: column?.path ?? "", field };
  const edit = editOf(catalog, target, changes[field] ?? null, subject.sourceText);
  const stored = curated?.[field]?.value ?? null;
  if (isDeepStrictEqual(edit.value, stored)) return;
  subject.requireMeant?.();
  requireEditor(catalog.caller, asset, [field]);

  const { kind, inWords } = fieldNamed(field);
  const worded = (value: unknown) =>
    kind === "flag" ? "yes" : inWords(value, lookupsFor(catalog, asset.id));
  const shown = cellOf(subject, FIELD_COLUMNS.find((it) => it.field === field) as FieldColumn);
  const before = kind === "record" && stored ? worded(stored) : shown;
  const after = edit.value === null ? null : worded(edit.value);
  if (after === before && kind === "list" && !stored) return;
  plan.edits.push(edit);
  const replacementId = field === "deprecation" && (edit as Edit<"deprecation">).value?.replacementId;
  if (replacementId) replacements.set(asset.id, { row, replacementId });
  plan.changes.push({ row, name: asset.name, column: target.column, field, before, after });
}

/** Other catalogs give domains to tables. A dataset that has none takes the one that its tables agree on. */
function planDomains(planning: Planning): void {
  const { catalog, plan, votes } = planning;
  const planned = new Map(
    plan.changes.flatMap(({ field, name, after }) => (field === "domain" ? [[name, after]] : [])),
  );
  for (const [id, named] of groupBy(votes.map((vote) => [vote.datasetId, vote]))) {
    const asset = readProfile(catalog, id);
    const own = planned.get(asset.name) ?? asset.domain?.name;
    const names = [...named.map(({ domain }) => domain), ...(own ? [own] : [])];
    const { row, domain } = named[0] as Planning["votes"][number];
    const subject = {
      asset,
      curated: curatedAssets(catalog, [id]).get(id),
      terms: [],
      sourceText: undefined,
    };
    if (new Set(names.map((name) => domainNamed(catalog, name).key)).size > 1)
      plan.undecidedDatasets.push(asset.name);
    else if (!own) noting(plan.problems, row, () => planEdit(planning, row, subject, "domain", domain));
  }
}

/** An export may hold a replacement that was deprecated later, but none that leads back to where it began. */
function refuseCircles({ plan, replacements }: Planning): void {
  const cleared = new Set<number>();
  for (const start of replacements.keys()) {
    const path = new Set<number>();
    let id: number | undefined = start;
    for (; id !== undefined && !path.has(id) && !cleared.has(id); id = replacements.get(id)?.replacementId)
      path.add(id);
    const again = id !== undefined && path.has(id) && replacements.get(id);
    if (again)
      plan.problems.push({
        row: again.row,
        message: "Its replacement is deprecated too, and leads back to it.",
      });
    for (const passed of path) cleared.add(passed);
  }
}
