import { createHash } from "node:crypto";
import { and, eq, lt, or } from "drizzle-orm";
import { asSeenBy, textGuard, type VisibleCatalog, warnAuthor } from "#catalog/access";
import { directoryOf } from "#catalog/inventory";
import { GUEST, requireRole } from "#catalog/model/caller.ts";
import { fieldNamed } from "#catalog/model/fields/registry.ts";
import { type Catalog, commitManyEdits, latestEdit, wholeOf } from "#catalog/store";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { DAY } from "#catalog/util/time.ts";
import { importPreviews } from "#db/schema/curation.ts";
import { ifWritable, writeBookkeeping } from "#db/write.ts";
import { type PlannedChange, planImport } from "./plan.ts";
import { type Chunks, readSheet } from "./read-sheet.ts";

const CHANGES_LISTED = 1_000;
const PROBLEMS_LISTED = 10_000;
const OWNERS_LISTED = 20;
const ROWS_LISTED = 20;
const PREVIEW_KEPT_MS = 30 * DAY;

/**
 * Applies every change in a CSV file or, if any row is bad, none. If the changes are not those of the preview
 * with the code `expect`, or else of the caller's last preview of this file, it previews again.
 */
export async function importCuration(
  visible: VisibleCatalog,
  file: Chunks,
  { dryRun = false, expect }: { dryRun?: boolean; expect?: string } = {},
) {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  requireRole(caller, "viewer", "import edits");
  const sheet = await readSheet(file);
  const seen = latestEdit(catalog);
  const { changes, problems, outdatedCells } = await planImport(visible, sheet);
  const preview = { author: caller.id, file: sheet.digest, code: codeOf(changes), at: catalog.now() };
  const isApplicable = !dryRun && problems.length === 0;
  const lastCode = lastPreviewOf(catalog, preview)?.code;
  const stale = isApplicable && (expect ?? lastCode ?? preview.code) !== preview.code;
  const applied = isApplicable && !stale;
  if (applied) {
    const edits = changes.map(({ edit }) => edit);
    await commitManyEdits(catalog, edits, { author: caller.id, reason: "CSV import" }, seen);
  }
  if (applied ? lastCode : problems.length === 0) await ifWritable(remember(catalog, preview, !applied));
  return {
    applied,
    /** Nothing was applied, because the changes are no longer those that were previewed. */
    stale,
    /** Differs as soon as anything else would be written or overwritten. */
    previewCode: preview.code,
    rows: sheet.rows.length,
    ignoredColumns: sheet.ignoredColumns,
    outdatedCells,
    unknownOwners: unknownOwnersIn(catalog, changes),
    /** The first rows whose descriptions name data that some of their readers may not see. */
    rowsNamingRestrictedData: await rowsNamingRestrictedData(visible, changes, { isDraft: !applied }),
    changeCount: changes.length,
    /** Changes that take away what someone wrote, because their cell is empty or holds the source's text. */
    withdrawnCount: changes.filter(({ edit }) => edit.value === null).length,
    changes: changes.slice(0, CHANGES_LISTED).map(describeChange),
    problemCount: problems.length,
    problems: problems.slice(0, PROBLEMS_LISTED),
  };
}

export type ImportReport = Awaited<ReturnType<typeof importCuration>>;

type Preview = typeof importPreviews.$inferSelect;

function codeOf(changes: PlannedChange[]): string {
  const digest = createHash("sha256");
  for (const { before, edit } of changes)
    digest.update(JSON.stringify([edit.assetId, edit.column, edit.field, before, edit.value]));
  return digest.digest("hex").slice(0, 16);
}

const sameFile = ({ author, file }: Preview) =>
  and(eq(importPreviews.author, author), eq(importPreviews.file, file));

const lastPreviewOf = ({ db }: Catalog, preview: Preview) =>
  db.select().from(importPreviews).where(sameFile(preview)).get();

/** A preview binds the next import of its file, and no later one. */
function remember({ db }: Catalog, preview: Preview, isPending: boolean): Promise<void> {
  const isOld = lt(importPreviews.at, preview.at - PREVIEW_KEPT_MS);
  return writeBookkeeping(db, () => {
    db.delete(importPreviews)
      .where(or(sameFile(preview), isOld))
      .run();
    if (isPending) db.insert(importPreviews).values(preview).run();
  });
}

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

async function rowsNamingRestrictedData(
  catalog: VisibleCatalog,
  changes: PlannedChange[],
  { isDraft }: { isDraft: boolean },
): Promise<number[]> {
  const namesRestricted = textGuard(asSeenBy(catalog, GUEST));
  const rows: number[] = [];
  await forEachPaced(changes, ({ row, name, edit: { field, value } }) => {
    if (fieldNamed(field).kind !== "text" || rows.length === ROWS_LISTED || !namesRestricted(String(value)))
      return;
    if (warnAuthor(catalog, { description: value }, { about: name, isDraft })) rows.push(row);
  });
  return rows;
}
