import { createHash } from "node:crypto";
import { and, eq, lt, or } from "drizzle-orm";
import { z } from "zod";
import { asSeenBy, textGuard, type VisibleCatalog, warnAuthor } from "#catalog/access";
import { describeUnknown, domainNamed, listDomains, unknownOwners } from "#catalog/inventory";
import { GUEST, requireRole } from "#catalog/model/caller.ts";
import { type Catalog, commitManyEdits, latestEdit, wholeOf } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { splitList } from "#catalog/util/split-list.ts";
import { DAY } from "#catalog/util/time.ts";
import { flagParam } from "#catalog/util/validation.ts";
import { importPreviews } from "#db/schema/curation.ts";
import { ifWritable, write } from "#db/write.ts";
import { GLOSSARY_FORMATS, planGlossary } from "./glossary.ts";
import { ownFormat } from "./headings.ts";
import { dataHub, openMetadata } from "./other-catalogs.ts";
import { IMPORT_REASON, type ImportPlan, type PlannedChange, planCuration } from "./plan.ts";
import { type Chunks, type Problem, readSheet, type Sheet, type SheetRow } from "./read-sheet.ts";

const CHANGES_LISTED = 1_000;
const PROBLEMS_LISTED = 10_000;
const NAMES_LISTED = 20;
const ROWS_LISTED = 20;
const PREVIEW_KEPT_MS = 30 * DAY;

export const importQuery = z.object({
  dryRun: flagParam.describe("Report what would change, and change nothing"),
  expect: z
    .string()
    .optional()
    .describe(
      "Apply nothing unless the changes still have this code. By default, that of your last dry run of this file",
    ),
});

export const curationImportQuery = importQuery.extend({
  skipMissing: flagParam.describe("Skip the rows of tables and columns that the catalog does not have"),
  about: z.string().optional().describe("The table or dataset of an OpenMetadata file that does not name it"),
});

type Options = Partial<z.output<typeof curationImportQuery>>;

export async function importCuration(catalog: VisibleCatalog, file: Chunks, options: Options = {}) {
  requireRole(catalog.caller, "viewer", "import edits");
  const formats = [dataHub, openMetadata(options.about || undefined), ownFormat];
  const expected =
    '"name" (or "table") and at least one of "description" (or "comment"), "owners" and "tags"';
  return importSheet(catalog, await readSheet(file, formats, expected), planCuration, options);
}

export async function importGlossary(catalog: VisibleCatalog, file: Chunks, options: Options = {}) {
  requireRole(catalog.caller, "viewer", "import terms");
  const sheet = await readSheet(file, GLOSSARY_FORMATS, '"name" (or "term") and "definition"');
  return importSheet(catalog, sheet, planGlossary, options);
}

/**
 * Applies every change in a sheet or, if any row is bad, none. If the changes are not those of the preview
 * with the code `expect`, or else of the caller's last preview of this file, it previews again.
 */
async function importSheet(
  visible: VisibleCatalog,
  sheet: Sheet,
  planRows: (catalog: VisibleCatalog, rows: SheetRow[]) => Promise<ImportPlan>,
  { dryRun, expect, skipMissing }: Options,
) {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  const seen = latestEdit(catalog);
  const plan = await planRows(visible, sheet.rows);
  const byRow = (a: { row: number }, b: { row: number }) => a.row - b.row;
  const changes = plan.changes.sort(byRow);
  const newDomains = newDomainsIn(visible, changes);
  const strangers = unknownOwnersIn(visible, changes);
  const refused = [...sheet.problems, ...plan.problems, ...strangers.typos].sort(byRow);
  const missingCount = refused.filter(({ isMissing }) => isMissing).length;
  const problems = refused.flatMap(({ isMissing, ...problem }) => (isMissing && skipMissing ? [] : problem));
  const preview = { author: caller.id, file: sheet.digest, code: codeOf(changes), at: catalog.now() };
  const isApplicable = !dryRun && problems.length === 0;
  const lastCode = lastPreviewOf(catalog, preview)?.code;
  const stale = isApplicable && (expect ?? lastCode ?? preview.code) !== preview.code;
  const applied = isApplicable && !stale;
  if (applied) await commitManyEdits(catalog, plan.edits, { author: caller.id, reason: IMPORT_REASON }, seen);
  if (applied ? lastCode : problems.length === 0) await ifWritable(remember(catalog, preview, !applied));
  return {
    applied,
    /** Nothing was applied, because the changes are no longer those that were previewed. */
    stale,
    /** Differs as soon as anything else would be written or overwritten. */
    previewCode: preview.code,
    rows: sheet.rows.length,
    ignoredColumns: sheet.ignoredColumns,
    outdatedCells: plan.outdatedCells,
    /** Rows about tables and columns that the catalog does not have. They are problems, unless skipped. */
    missingCount,
    undecidedDatasets: plan.undecidedDatasets.slice(0, NAMES_LISTED),
    /** The first of the terms that the file adds without a definition. */
    undefinedTerms: plan.edits
      .flatMap((edit) =>
        "content" in edit && !edit.base && !edit.content.definition ? edit.content.name : [],
      )
      .slice(0, NAMES_LISTED),
    unknownOwners: strangers.names,
    newDomains,
    /** The first rows whose descriptions name data that some of their readers may not see. */
    rowsNamingRestrictedData: await rowsNamingRestrictedData(visible, changes, { isDraft: !applied }),
    changeCount: changes.length,
    /** Changes that take away what someone wrote, because their cell is empty or holds the source's text. */
    withdrawnCount: changes.filter(({ after }) => after === null).length,
    changes: changes.slice(0, CHANGES_LISTED),
    problemCount: problems.length,
    problems: problems.slice(0, PROBLEMS_LISTED),
  };
}

export type ImportReport = Awaited<ReturnType<typeof importCuration>>;

type Preview = typeof importPreviews.$inferSelect;

function codeOf(changes: PlannedChange[]): string {
  const digest = createHash("sha256");
  for (const { row, ...change } of changes) digest.update(JSON.stringify(change));
  return digest.digest("hex").slice(0, 16);
}

const sameFile = ({ author, file }: Preview) =>
  and(eq(importPreviews.author, author), eq(importPreviews.file, file));

const lastPreviewOf = ({ db }: Catalog, preview: Preview) =>
  db.select().from(importPreviews).where(sameFile(preview)).get();

/** A preview binds the next import of its file, and no later one. */
function remember({ db }: Catalog, preview: Preview, isPending: boolean): Promise<void> {
  const isOld = lt(importPreviews.at, preview.at - PREVIEW_KEPT_MS);
  return write(db, () => {
    db.delete(importPreviews)
      .where(or(sameFile(preview), isOld))
      .run();
    if (isPending) db.insert(importPreviews).values(preview).run();
  });
}

/** They are allowed, since people own data before they first sign in. A likely typo is not: it would shut an owner out. */
function unknownOwnersIn(catalog: VisibleCatalog, changes: PlannedChange[]) {
  const rowsByName = groupBy(
    changes.flatMap(({ row, field, after }) =>
      /^owners?$/.test(field) ? splitList(after ?? "").map((name) => [name, row] as const) : [],
    ),
  );
  const unknown = unknownOwners(catalog, [...rowsByName.keys()]);
  const advice = "If it is right, make it the owner of one asset on that asset's page first.";
  return {
    names: unknown.map(({ name }) => name).slice(0, NAMES_LISTED),
    typos: unknown
      .filter(({ isLikelyTypo }) => isLikelyTypo)
      .map(
        (it): Problem => ({
          row: rowsByName.get(it.name)?.[0] ?? 0,
          message: `${describeUnknown(it)} ${advice}`,
        }),
      ),
  };
}

function newDomainsIn(catalog: VisibleCatalog, changes: PlannedChange[]): string[] {
  const named = new Set(changes.flatMap(({ field, after }) => (field === "domain" && after ? after : [])));
  const known = new Set(named.size > 0 ? listDomains(catalog).map(({ key }) => key) : []);
  return [...named].filter((name) => !known.has(domainNamed(catalog, name).key)).slice(0, NAMES_LISTED);
}

async function rowsNamingRestrictedData(
  catalog: VisibleCatalog,
  changes: PlannedChange[],
  { isDraft }: { isDraft: boolean },
): Promise<number[]> {
  const namesRestricted = textGuard(asSeenBy(catalog, GUEST));
  const rows: number[] = [];
  await forEachPaced(changes, ({ row, name, field, after }) => {
    if (
      field === "links" ||
      field === "deprecation" ||
      !after ||
      rows.length === ROWS_LISTED ||
      !namesRestricted(after)
    )
      return;
    if (warnAuthor(catalog, { description: after }, { about: name, isDraft })) rows.push(row);
  });
  return rows;
}
