import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { editOf } from "#catalog/curation";
import { readColumns } from "#catalog/inventory";
import type { ColumnProfile } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { columnFinder } from "#catalog/model/column-names.ts";
import {
  type Catalog,
  commitEdits,
  commitManyEdits,
  type Edit,
  keyOfTarget,
  latestEdit,
  recordEdit,
  wholeOf,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { keyedBy, params, preparedFor } from "#db/queries.ts";
import { columnFindings, dismissals } from "#db/schema/propagation.ts";
import { writeInBatches } from "#db/write.ts";
import { findingFilter, findingKind, findingsWhere } from "./findings.ts";

const MAX_NAMED = 1_000;
const MAX_IN_ONE_STEP = 200;

export const findingDecisionInput = z
  .strictObject({
    kind: findingKind,
    decision: z.enum(["accept", "dismiss", "reopen"]).describe("`accept` tags a column as personal data"),
    columns: z
      .array(z.strictObject({ asset: z.string(), column: z.string() }))
      .min(1)
      .max(MAX_NAMED)
      .optional(),
    matching: findingFilter
      .optional()
      .describe("Instead of `columns`: all that the list shows with this filter"),
    expect: z.int().optional().describe("Decide nothing unless this many findings are chosen"),
  })
  .refine(({ columns, matching }) => !columns !== !matching, "must have either columns or matching");

type Decision = z.output<typeof findingDecisionInput>;
type Row = typeof columnFindings.$inferSelect;

const KEY = ["assetId", "columnKey", "kind"] as const;

const findingAt = preparedFor((db) =>
  db
    .select()
    .from(columnFindings)
    .where(keyedBy(columnFindings, ...KEY)),
);

const statements = preparedFor((db) => {
  const marking = (dismissed: boolean) =>
    db
      .update(columnFindings)
      .set({ dismissed })
      .where(keyedBy(columnFindings, ...KEY));
  return {
    dismiss: db
      .insert(dismissals)
      .values(params(...KEY, "author", "at"))
      .onConflictDoNothing(),
    reopen: db.delete(dismissals).where(keyedBy(dismissals, ...KEY)),
    markDismissed: marking(true),
    markOpen: marking(false),
  };
});

/** A finding that has gone meanwhile is passed over. Returns how many were decided. */
export async function decideFindings(catalog: VisibleCatalog, input: z.input<typeof findingDecisionInput>) {
  requireRole(catalog.caller, "steward", "review sensitive data");
  const request = parseInput(findingDecisionInput, input);
  if (request.decision === "accept" && request.kind === "exposed") {
    throw new HeliosError(
      "invalid",
      "An unprotected copy is put right in the warehouse. Here it can only be dismissed.",
    );
  }
  const chosen = chosenFindings(catalog, request);
  if (request.expect !== undefined && request.expect !== chosen.length) {
    throw new HeliosError(
      "stale",
      "Nothing was decided, because the list has changed since you saw it. Check it again.",
    );
  }
  if (request.decision === "accept") await tagAsPersonal(catalog, chosen);
  else await setDismissed(catalog, chosen, request.decision === "dismiss");
  return { decided: chosen.length };
}

function chosenFindings(
  catalog: VisibleCatalog,
  { kind, decision, columns = [], matching }: Decision,
): Row[] {
  if (matching) {
    const where = findingsWhere({ ...matching, kind, dismissed: decision === "reopen" });
    return catalog.db.select().from(columnFindings).where(where).all();
  }
  return columns.flatMap(({ asset, column }) => {
    const assetId = resolveAsset(catalog, asset).id;
    const columnKey = keyOfTarget(catalog, { assetId, column });
    return findingAt(catalog.db).get({ assetId, columnKey, kind }) ?? [];
  });
}

function setDismissed(visible: VisibleCatalog, findings: Row[], dismissed: boolean): Promise<void> {
  const catalog = wholeOf(visible);
  const run = statements(catalog.db);
  return writeInBatches(catalog.db, findings, (finding) => {
    (dismissed ? run.dismiss : run.reopen).run({ ...finding, author: visible.caller.id, at: catalog.now() });
    (dismissed ? run.markDismissed : run.markOpen).run(finding);
  });
}

async function tagAsPersonal(visible: VisibleCatalog, findings: Row[]): Promise<void> {
  const catalog = wholeOf(visible);
  const by = { author: visible.caller.id, reason: "Suggested as personal data" };
  if (findings.length <= MAX_IN_ONE_STEP) {
    return commitEdits(catalog, () => {
      const tagging = personalTagger(catalog);
      for (const finding of findings) recordEdit(catalog, tagging(finding), by);
    });
  }
  const seen = latestEdit(catalog);
  const tagging = personalTagger(catalog);
  const edits: Edit[] = [];
  await forEachPaced(findings, (finding) => edits.push(tagging(finding)));
  await commitManyEdits(catalog, edits, by, seen);
}

/** Findings come by asset, whose columns it reads once. The tags that dbt gives a column must stay beside the new one. */
function personalTagger(catalog: Catalog): (finding: Row) => Edit {
  let read: { assetId: number; find(path: string): ColumnProfile[] } | undefined;
  return ({ assetId, path: column }) => {
    if (read?.assetId !== assetId) read = { assetId, find: columnFinder(readColumns(catalog, assetId)) };
    const tags = [...(read.find(column)[0]?.tags ?? []), catalog.settings.sensitivity.personalTag];
    return editOf(catalog, { assetId, column, field: "tags" }, tags);
  };
}
