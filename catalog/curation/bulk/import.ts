import { type Caller, requireRole } from "../../access/caller.ts";
import type { Catalog } from "../../catalog.ts";
import { directoryOf } from "../directory.ts";
import { commitManyEdits } from "../follow-up.ts";
import { latestEdit } from "../log.ts";
import { type PlannedChange, planImport } from "./plan.ts";
import { type Chunks, readSheet } from "./read-sheet.ts";

const CHANGES_LISTED = 1_000;
const PROBLEMS_LISTED = 10_000;
const OWNERS_LISTED = 20;

/** Applies every change in a CSV file or, if any row is bad, none. The report says which. */
export async function importCuration(
  catalog: Catalog,
  caller: Caller,
  file: Chunks,
  { dryRun = false } = {},
) {
  requireRole(caller, "viewer", "import edits");
  const sheet = await readSheet(file);
  const seen = latestEdit(catalog);
  const { changes, problems, outdatedCells } = await planImport(catalog, caller, sheet);
  const applied = !dryRun && problems.length === 0;
  if (applied) {
    const edits = changes.map(({ edit }) => edit);
    await commitManyEdits(catalog, edits, { author: caller.id, reason: "CSV import" }, seen);
  }
  return {
    applied,
    rows: sheet.rows.length,
    ignoredColumns: sheet.ignoredColumns,
    outdatedCells,
    unknownOwners: unknownOwnersIn(catalog, changes),
    changeCount: changes.length,
    /** Changes that take away what someone wrote, because their cell is empty or holds the source's text. */
    withdrawnCount: changes.filter(({ edit }) => edit.value === null).length,
    changes: changes.slice(0, CHANGES_LISTED).map(describeChange),
    problemCount: problems.length,
    problems: problems.slice(0, PROBLEMS_LISTED),
  };
}

export type ImportReport = Awaited<ReturnType<typeof importCuration>>;

function describeChange({ row, name, before, edit: { column, field, value } }: PlannedChange) {
  return { row, name, column, field, before, after: value === null ? null : [value].flat().join(", ") };
}

/** They are allowed, since people own data before they first sign in, but a typing mistake looks the same. */
function unknownOwnersIn(catalog: Catalog, changes: PlannedChange[]): string[] {
  const directory = directoryOf(catalog);
  const named = changes.flatMap(({ edit }) =>
    edit.field === "owners" && Array.isArray(edit.value) ? edit.value : [],
  );
  return [...new Set(named)].filter((name) => !directory.knows(name)).slice(0, OWNERS_LISTED);
}
