import { and, eq } from "drizzle-orm";
import {
  addToLog,
  announceCases,
  CRAWL_ACTOR,
  casesIn,
  liftDeprecation,
  moveCase,
  openCase,
  saveCase,
} from "#catalog/cleanup";
import { assetIdsOf } from "#catalog/model/asset.ts";
import type { Catalog } from "#catalog/store";
import { legalHolds } from "#db/schema/cleanup.ts";
import { assets } from "#db/schema/inventory.ts";
import { type ReplacedState, reportLine } from "./later.ts";

/**
 * Carries over the drops that were cancelled since the backup, and newer legal holds, so that those tables are not
 * dropped.
 */
export function keepCancelledDrops(catalog: Catalog, later: ReplacedState): string[] {
  const laterCases = new Map(later.cases.map((current) => [current.assetId, current]));
  const withdrawn = casesIn(catalog, "drop").filter(({ assetId, decidedAt, until }) => {
    const current = laterCases.get(assetId);
    // A drop that was postponed, or called off and brought back, ends its quarantine later.
    const isSame =
      current?.state === "drop" && current.decidedAt === decidedAt && (!until || current.until === until);
    return current?.state !== "removed" && !isSame;
  });
  for (const current of withdrawn) {
    liftDeprecation(catalog, current, CRAWL_ACTOR);
    const note = "This decision was changed after the backup that was restored.";
    moveCase(catalog, openCase(current.assetId), { action: "reopen", actor: CRAWL_ACTOR, note });
  }
  return [
    ...reportLine(withdrawn.length, "planned drop", "reopened, because the decision was changed since"),
    ...keepHolds(catalog, later),
  ];
}

function keepHolds(catalog: Catalog, later: ReplacedState): string[] {
  const { db } = catalog;
  const lost: string[] = [];
  let kept = 0;
  for (const { name, namespace, ...hold } of later.holds) {
    const asset = db
      .select()
      .from(assets)
      .where(and(eq(assets.name, name), eq(assets.namespace, namespace)))
      .get();
    if (!asset)
      lost.push(`Place the legal hold on ${name} again after the next crawl: the backup lacks that name.`);
    else if (
      db
        .insert(legalHolds)
        .values({ ...hold, assetId: asset.id })
        .onConflictDoNothing()
        .run().changes > 0
    ) {
      addToLog(catalog, asset.id, { action: "hold", actor: hold.placedBy, note: hold.reason });
      kept++;
    }
  }
  return [...reportLine(kept, "newer legal hold", "kept"), ...lost];
}

/** Used when the replaced database cannot say who has objected. People are told the new date, and can object again. */
export function restartQuarantines(catalog: Catalog): string[] {
  const announced = casesIn(catalog, "drop").filter(({ announcedAt }) => announcedAt !== null);
  for (const current of announced) {
    liftDeprecation(catalog, current, CRAWL_ACTOR);
    saveCase(catalog, { ...current, announcedAt: null });
  }
  announceCases(catalog, assetIdsOf(announced), CRAWL_ACTOR);
  return reportLine(announced.length, "quarantine", "started again, in case of an objection since");
}
