import { and, desc, eq, gte, isNull } from "drizzle-orm";
import { z } from "zod";
import { textGuard, type VisibleCatalog, warnAuthor } from "#catalog/access";
import { ownerNamed } from "#catalog/inventory";
import { hasRole, requireRole } from "#catalog/model/caller.ts";
import { dayInput } from "#catalog/model/fields/standard.ts";
import { wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { mapItems, type Paging, sliceOf } from "#catalog/util/paging.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { announcements } from "#db/schema/curation.ts";
import { write } from "#db/write.ts";

const USUAL_DAYS = 14;
const MAX_LISTED = 100;

export const announcementInput = z.strictObject({
  title: z.string().trim().min(1).max(200),
  body: z.string().trim().max(5_000).default("").describe("Markdown"),
  important: z.boolean().default(false),
  until: dayInput.optional().describe(`The last day on which it shows; by default in ${USUAL_DAYS} days`),
});

export function postAnnouncement(visible: VisibleCatalog, input: z.input<typeof announcementInput>) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "make announcements");
  const at = catalog.now();
  const { until = dayOf(at + USUAL_DAYS * DAY), ...words } = parseInput(announcementInput, input);
  if (until < dayOf(at)) throw new HeliosError("invalid", `${until} has passed, so nobody would see it.`);
  const row = { ...words, until, at, author: visible.caller.id };
  return write(catalog.db, () =>
    catalog.db.insert(announcements).values(row).returning({ id: announcements.id }).get(),
  );
}

/** Takes an announcement down, or puts it back. */
export async function setWithdrawn(visible: VisibleCatalog, id: number, withdrawn: boolean) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "withdraw announcements");
  const { db } = catalog;
  const set = {
    withdrawnBy: withdrawn ? visible.caller.id : null,
    withdrawnAt: withdrawn ? catalog.now() : null,
  };
  const { changes } = await write(db, () =>
    db.update(announcements).set(set).where(eq(announcements.id, id)).run(),
  );
  if (changes === 0) throw new HeliosError("not-found", "There is no such announcement.");
}

/**
 * The important ones first. Stewards can ask for past ones too. One that names hidden data is left out, except for
 * its author.
 */
export function listAnnouncements(
  catalog: VisibleCatalog,
  { past = false, limit = MAX_LISTED, cursor }: Paging & { past?: boolean } = {},
) {
  const today = dayOf(catalog.now());
  const withPast = past && hasRole(catalog.caller, "steward");
  const namesHiddenData = textGuard(catalog);
  const shown = catalog.db
    .select()
    .from(announcements)
    .where(withPast ? undefined : and(gte(announcements.until, today), isNull(announcements.withdrawnAt)))
    .orderBy(...(withPast ? [] : [desc(announcements.important)]), desc(announcements.id))
    .all()
    .filter(
      ({ title, body, author }) => author === catalog.caller.id || !namesHiddenData(`${title}\n${body}`),
    );
  return mapItems(sliceOf(shown, { limit, cursor }), (row) => ({
    ...row,
    authorName: ownerNamed(catalog, row.author).title,
    expired: row.until < today,
    /** Who sees it, where that is not everyone. */
    warning: warnAuthor(catalog, row) ?? null,
  }));
}
