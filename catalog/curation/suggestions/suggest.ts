import { and, count, eq, inArray, sql } from "drizzle-orm";
import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { ownerNamed, readProfile, requireEditor } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { changesInput } from "#catalog/model/changes.ts";
import { changesAt } from "#catalog/model/changes-at.ts";
import { descriptionInput, ownersInput, tagsInput } from "#catalog/model/fields/standard.ts";
import { assetPath } from "#catalog/model/paths.ts";
import { everyoneWithRole, notify } from "#catalog/notifications";
import { assetById, commitEdits, revisionOf, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { dayOf } from "#catalog/util/time.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { suggestions } from "#db/schema/curation.ts";
import { write } from "#db/write.ts";
import { changeAsset } from "../edit.ts";
import { editsOf } from "../edits-of.ts";

export type Suggestion = typeof suggestions.$inferSelect;

/** Must match the partial index's condition exactly, or SQLite would not use the index. */
export const IS_OPEN = sql`${suggestions.status} = 'open'`;
const MAX_OPEN_PER_PERSON = 500;

const remark = z.string().trim().max(2_000).default("");

export const suggestionInput = z
  .strictObject({
    column: z.string().optional(),
    description: descriptionInput.optional(),
    owners: ownersInput.optional(),
    tags: tagsInput.optional(),
    note: remark.describe("Why, for those who decide"),
  })
  .refine(
    ({ description, owners, tags }) =>
      [description, owners, tags].filter((it) => it !== undefined).length === 1,
    "must hold exactly one of description, owners and tags",
  )
  .refine(({ column, owners }) => !(column && owners), "must not give a column owners");

/** A person's later suggestion for the same field replaces their earlier one. */
export function suggestEdit(visible: VisibleCatalog, name: string, input: z.input<typeof suggestionInput>) {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  requireRole(caller, "viewer", "suggest an edit");
  const { db } = catalog;
  const { column, note, ...fields } = parseInput(suggestionInput, input);
  const asset = resolveAsset(visible, name);
  const [edit] = editsOf(visible, asset, parseInput(changesInput, changesAt(column, fields)));
  const field = (["description", "owners", "tags"] as const).find((it) => it === edit?.field);
  const value = field && fields[field];
  if (!edit || !field || !value || !String(value).trim()) {
    throw new HeliosError("invalid", "The suggestion is empty.");
  }

  const mine = and(eq(suggestions.author, caller.id), IS_OPEN);
  const target = { assetId: asset.id, columnPath: edit.column, field };
  return write(db, () => {
    const isSame = and(
      eq(suggestions.assetId, asset.id),
      eq(suggestions.columnPath, edit.column),
      eq(suggestions.field, field),
    );
    db.update(suggestions).set({ status: "withdrawn" }).where(and(mine, isSame)).run();
    const open = db.select({ all: count() }).from(suggestions).where(mine).get()?.all ?? 0;
    if (open >= MAX_OPEN_PER_PERSON) {
      throw new HeliosError(
        "rate-limited",
        `You have ${open} suggestions waiting. Let owners answer some first.`,
      );
    }
    const made = { author: caller.id, at: catalog.now(), revision: revisionOf(catalog, asset.id) };
    const { id } = db
      .insert(suggestions)
      .values({ ...target, ...made, value, note, status: "open" })
      .returning({ id: suggestions.id })
      .get();
    tellReviewers(visible, asset, note);
    return { id };
  });
}

/** One message a day for each person and asset, however many columns they go through, and another after each answer. */
function tellReviewers(visible: VisibleCatalog, asset: Asset, note: string): void {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  const answered = catalog.db
    .select({ all: count() })
    .from(suggestions)
    .where(
      and(
        eq(suggestions.author, caller.id),
        eq(suggestions.assetId, asset.id),
        inArray(suggestions.status, ["accepted", "declined"]),
      ),
    )
    .get()?.all;
  const { owners } = readProfile(catalog, asset.id);
  notify(catalog, {
    key: `suggestion:${asset.id}:${caller.id}:${dayOf(catalog.now())}:${answered}`,
    to: owners.length > 0 ? owners : everyoneWithRole(catalog, "steward"),
    except: caller.id,
    assetIds: [asset.id],
    title: `${caller.name} suggests an edit to ${asset.name}`,
    text: owners.length > 0 ? undefined : "Nobody owns it, so a steward decides.",
    note,
    link: assetPath(asset.name),
  });
}

export const suggestionDecisionInput = z.strictObject({
  decision: z.enum(["accept", "decline", "withdraw"]),
  reply: remark.describe("For the person who suggested it"),
  seen: z.coerce
    .number()
    .int()
    .optional()
    .describe(
      "The asset's revision that you compared it with. By default, the one at which it was suggested",
    ),
});

const OUTCOMES = { accept: "accepted", decline: "declined", withdraw: "withdrawn" } as const;

export function decideSuggestion(
  visible: VisibleCatalog,
  id: number,
  input: z.input<typeof suggestionDecisionInput>,
) {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  requireRole(caller, "viewer", "answer a suggestion");
  const { decision, reply, seen } = parseInput(suggestionDecisionInput, input);
  return commitEdits(catalog, () => {
    const { suggestion, asset } = findOpen(visible, id);
    const { author, columnPath, field, value, revision } = suggestion;
    if (decision !== "withdraw") requireEditor(caller, readProfile(catalog, asset.id));
    else if (author !== caller.id)
      throw new HeliosError("forbidden", "Only its author can withdraw a suggestion.");

    if (decision === "accept") {
      const reason = `Suggested by ${ownerNamed(catalog, author).title}`;
      changeAsset(visible, asset, changesAt(columnPath, { [field]: value }), {
        reason,
        seen: seen ?? revision,
      });
    }
    const outcome = { status: OUTCOMES[decision], decidedBy: caller.id, decidedAt: catalog.now(), reply };
    catalog.db.update(suggestions).set(outcome).where(eq(suggestions.id, id)).run();
    if (author !== caller.id) tellAuthor(visible, { ...suggestion, ...outcome }, asset);
    return { status: outcome.status };
  });
}

function findOpen(catalog: VisibleCatalog, id: number) {
  const suggestion = catalog.db.select().from(suggestions).where(eq(suggestions.id, id)).get();
  const asset = suggestion && assetById(catalog, suggestion.assetId);
  if (!suggestion || !asset) {
    throw new HeliosError("not-found", "There is no such suggestion.");
  }
  if (suggestion.status !== "open")
    throw new HeliosError("conflict", `It has been ${suggestion.status} already.`);
  return { suggestion, asset };
}

function tellAuthor(visible: VisibleCatalog, { id, author, status, reply }: Suggestion, asset: Asset): void {
  const catalog = wholeOf(visible);
  notify(catalog, {
    key: `suggestion-answer:${id}`,
    to: [{ name: author, type: "person" }],
    personal: true,
    assetIds: [asset.id],
    title: `${visible.caller.name} ${status} your suggestion for ${asset.name}`,
    note: reply ?? undefined,
    link: status === "accepted" ? assetPath(asset.name) : "/my-data",
  });
}
