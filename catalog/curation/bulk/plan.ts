import { matchAssets, resolveAsset, type VisibleCatalog } from "#catalog/access";
import { readColumns, readProfiles, requireEditor } from "#catalog/inventory";
import type { Asset, AssetProfile, ColumnProfile } from "#catalog/model/asset.ts";
import { changesInput } from "#catalog/model/changes.ts";
import { columnFinder, findColumn } from "#catalog/model/column-names.ts";
import { FIELDS } from "#catalog/model/fields/registry.ts";
import { fullName, qualifiedName } from "#catalog/model/names.ts";
import { systemOf } from "#catalog/model/systems.ts";
import {
  assetByName,
  type Catalog,
  type Curated,
  curatedAssets,
  curatedColumns,
  type Edit,
  type Stored,
  sourceColumns,
  sourceDescription,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { forEachPaced, inGroups } from "#catalog/util/pacing.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { editOf } from "../edits-of.ts";
import { CSV_FIELDS, type CsvField, cellOf, digestOf, exportedAs, FINGERPRINT, plainForm } from "./cells.ts";
import type { Problem, Sheet, SheetRow } from "./read-sheet.ts";

export interface PlannedChange {
  row: number;
  name: string;
  /** What readers see now. */
  before: string;
  edit: Edit;
}

interface ImportPlan {
  changes: PlannedChange[];
  problems: Problem[];
  /** Cells that nobody touched in the file, and that have changed in the catalog since its export. */
  outdatedCells: number;
}

/** The asset or column that a row is about. */
interface RowTarget {
  asset: AssetProfile;
  column?: ColumnProfile;
  curated: Curated | undefined;
  sourceText: string | undefined;
  /** Throws if a row without a column name seems to be about a column after all. */
  requireMeant?(): void;
}

const ASSETS_PER_BATCH = 100;

/** Works out what a sheet would change, and every reason why it cannot. It writes nothing. */
export async function planImport(catalog: VisibleCatalog, sheet: Sheet): Promise<ImportPlan> {
  const plan: ImportPlan = { changes: [], problems: [...sheet.problems], outdatedCells: 0 };
  const rowsByAsset = await groupByAsset(catalog, sheet.rows, plan);
  await forEachPaced(withSubjects(catalog, rowsByAsset), ({ row, subjectOf }) =>
    noting(plan, row, () => planRow(catalog, plan, row, subjectOf(row))),
  );
  plan.changes.sort((a, b) => a.row - b.row);
  plan.problems.sort((a, b) => a.row - b.row);
  return plan;
}

function noting(plan: ImportPlan, { row }: SheetRow, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof HeliosError)) throw error;
    plan.problems.push({ row, message: error.message });
  }
}

async function groupByAsset(catalog: VisibleCatalog, rows: SheetRow[], plan: ImportPlan) {
  const idsByName = new Map<string, number>();
  const rowsByAsset = new Map<number, SheetRow[]>();
  await forEachPaced(rows, (row) =>
    noting(plan, row, () => {
      const key = [row.namespace, row.project, row.dataset, row.name].join("\n");
      const id = idsByName.get(key) ?? assetIdOf(catalog, row);
      idsByName.set(key, id);
      if (!rowsByAsset.get(id)?.push(row)) rowsByAsset.set(id, [row]);
    }),
  );
  return rowsByAsset;
}

/** The name may be short or full. The row's project, dataset and namespace complete it, and must not contradict it. */
function assetIdOf(catalog: VisibleCatalog, row: SheetRow): number {
  const { name = "", project = "", dataset = "", namespace = "" } = row;
  if (!name.trim()) throw new HeliosError("invalid", "The name is empty.");
  const completed = fullName({ project, dataset, table: project || dataset ? name.trim() : name });
  const agrees = (cell: string, part: string) =>
    !cell || `.${part}`.toLowerCase().endsWith(`.${cell}`.toLowerCase());
  const fits = (asset: Asset) =>
    agrees(project, asset.project) &&
    agrees(dataset, fullName({ project: asset.project, dataset: asset.dataset })) &&
    (!namespace || systemOf(namespace) === systemOf(asset.namespace));

  for (const spelling of new Set([
    namespace ? qualifiedName(namespace, completed) : completed,
    completed,
    name,
  ])) {
    const [first, ...others] = matchAssets(catalog, spelling).filter(fits);
    if (first) return others.length === 0 ? first.id : resolveAsset(catalog, spelling).id;
  }
  const place = namespace && ` in ${namespace}`;
  throw new HeliosError("not-found", `Nothing in the catalog is named "${completed.slice(0, 200)}"${place}.`);
}

/** Reads each asset once, however its rows are scattered through the file. */
function* withSubjects(catalog: Catalog, rowsByAsset: Map<number, SheetRow[]>) {
  for (const ids of inGroups([...rowsByAsset.keys()], ASSETS_PER_BATCH)) {
    const curated = curatedAssets(catalog, ids);
    for (const asset of readProfiles(catalog, ids)) {
      const rows = rowsByAsset.get(asset.id) ?? [];
      const subjectOf = subjectFinder(catalog, asset, curated.get(asset.id));
      for (const row of rows) yield { row, subjectOf };
    }
  }
}

function subjectFinder(catalog: Catalog, asset: AssetProfile, curated: Curated | undefined) {
  const read = () => {
    const all = readColumns(catalog, asset.id);
    const crawled = columnFinder(sourceColumns(catalog, asset.id));
    return { all, find: columnFinder(all), crawled, curated: curatedColumns(catalog, asset.id) };
  };
  let known: ReturnType<typeof read> | undefined;
  const columns = () => (known ??= read());
  const firstRows = new Map<ColumnProfile | undefined, SheetRow>();

  function requireMeant({ type, unread = [] }: SheetRow): void {
    if (
      type &&
      type !== asset.kind &&
      columns().all.some((column) => column.type.toLowerCase() === type.toLowerCase())
    ) {
      throw new HeliosError(
        "invalid",
        `"${type}" is the type of a column, but it names no column. Add the name under "column".`,
      );
    }
    const isDataset = asset.kind === "dataset";
    const stray = unread.find(({ cell }) =>
      isDataset
        ? assetByName(catalog, asset.namespace, fullName({ ...asset, table: cell }))
        : columns().find(cell).length > 0,
    );
    if (!stray) return;
    const [part, headings] = isDataset ? ["table", '"dataset" and "table"'] : ["column", '"column"'];
    throw new HeliosError(
      "invalid",
      `"${stray.cell}" under "${stray.heading}" is a ${part} of ${asset.name}. If the row is about that ${part}, use ${headings} in the header. If not, delete "${stray.heading}".`,
    );
  }

  return (row: SheetRow): RowTarget => {
    const path = row.column ?? "";
    // Spaces alone are an empty cell, unless a column has that name.
    const isColumn = path.trim() || (path && columns().find(path).length > 0);
    const column = isColumn ? findColumn(asset, columns().find, path) : undefined;
    const first = firstRows.get(column) ?? row;
    firstRows.set(column, first);
    if (first !== row) requireAgreement(first, row);
    if (!column) {
      const sourceText = sourceDescription(catalog, asset.id);
      return { asset, curated, sourceText, requireMeant: () => requireMeant(row) };
    }
    const sourceText = columns().crawled(column.path)[0]?.description;
    return { asset, column, curated: columns().curated?.(column.path), sourceText };
  };
}

function requireAgreement(first: SheetRow, again: SheetRow): void {
  const differs = (field: CsvField) =>
    plainForm(field, first[field] ?? "") !== plainForm(field, again[field] ?? "");
  const field = CSV_FIELDS.find(differs);
  if (field) throw new HeliosError("invalid", `Row ${first.row} gives the same thing different ${field}.`);
}

function planRow(catalog: VisibleCatalog, plan: ImportPlan, row: SheetRow, subject: RowTarget): void {
  const { asset, column, curated } = subject;
  const fingerprint = row.fingerprint?.trim().toLowerCase();
  if (fingerprint && !FINGERPRINT.test(fingerprint)) {
    throw new HeliosError("invalid", "The fingerprint is not one that an export wrote. Clear that cell.");
  }
  const misplaced = column && CSV_FIELDS.find((field) => !FIELDS[field].onColumns && row[field]?.trim());
  if (misplaced) {
    const advice = `${FIELDS[misplaced].kind === "list" ? "Name them" : "Give it"} in the row of the asset itself.`;
    throw new HeliosError("invalid", `Columns have no ${misplaced}. ${advice}`);
  }

  for (const field of CSV_FIELDS) {
    const cell = row[field];
    const current = cellOf(column ?? asset, field);
    if (cell === undefined || plainForm(field, cell) === plainForm(field, current)) continue;
    if (fingerprint && isOutdated(fingerprint, field, cell, current, curated?.[field])) {
      plan.outdatedCells++;
      continue;
    }
    const input = parseInput(changesInput, { [field]: FIELDS[field].csv.read(cell) })[field] ?? null;
    const target = { assetId: asset.id, column: column?.path ?? "", field };
    const edit = editOf(catalog, target, input, subject.sourceText);
    if (JSON.stringify(edit.value) === JSON.stringify(curated?.[field]?.value ?? null)) continue;
    subject.requireMeant?.();
    requireEditor(catalog.caller, asset, [field]);
    plan.changes.push({ row: row.row, name: asset.name, before: current, edit });
  }
}

/** For a cell that differs from the catalog: was it the file that changed, or the catalog, or both? */
function isOutdated(fingerprint: string, field: CsvField, cell: string, current: string, stored?: Stored) {
  const { digest, wasEdit } = exportedAs(fingerprint, field);
  // An edit that this catalog never had must come from another catalog, or from before a restore.
  if (digest === digestOf(field, cell)) return stored !== undefined || !wasEdit;
  if (!stored || digest === digestOf(field, current)) return false;
  throw new HeliosError(
    "conflict",
    `Someone changed the ${field} to "${current.slice(0, 200)}" after this file was exported. To replace that, clear the row's fingerprint.`,
  );
}
