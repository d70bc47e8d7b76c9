import { and, count, eq, isNotNull, isNull } from "drizzle-orm";
import { z } from "zod";
import { shownText, type VisibleCatalog } from "#catalog/access";
import { canEdit, readProfiles } from "#catalog/inventory";
import { requireRole } from "#catalog/model/caller.ts";
import { RULE_NAMES, RULES, type RuleName } from "#catalog/model/convention-rules.ts";
import { wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { flagParam } from "#catalog/util/validation.ts";
import { conventionFindings as findings, waivers } from "#db/schema/conventions.ts";
import { write } from "#db/write.ts";

export const conventionFindingsQuery = z.object({
  rule: z.enum(RULE_NAMES).optional(),
  waived: flagParam,
});

const countByRule = (catalog: VisibleCatalog) =>
  catalog.db
    .select({ rule: findings.rule, severity: findings.severity, all: count(), waived: count(waivers.key) })
    .from(findings)
    .leftJoin(waivers, eq(waivers.key, findings.key))
    .groupBy(findings.severity, findings.rule)
    .all()
    .map(({ all, ...row }) => ({ ...row, rule: row.rule as RuleName, open: all - row.waived }));

/** Without waived findings. Null when no preset is chosen. */
export function summariseConventions(catalog: VisibleCatalog): { errors: number; warnings: number } | null {
  if (!catalog.settings.conventions.preset) return null;
  const counts = countByRule(catalog);
  const total = (wanted: string) =>
    counts.reduce((sum, { severity, open }) => sum + (severity === wanted ? open : 0), 0);
  return { errors: total("error"), warnings: total("warning") };
}

/** Errors first. */
export function listConventionFindings(
  catalog: VisibleCatalog,
  { rule, waived, ...paging }: z.output<typeof conventionFindingsQuery> & Paging,
) {
  const { offset, limit } = rangeOf(paging);
  const rows = catalog.db
    .select({ finding: findings, waiver: { reason: waivers.reason, by: waivers.by, at: waivers.at } })
    .from(findings)
    .leftJoin(waivers, eq(waivers.key, findings.key))
    .where(and(rule && eq(findings.rule, rule), (waived ? isNotNull : isNull)(waivers.key)))
    .orderBy(findings.severity, findings.rule, findings.subject, findings.key)
    .limit(limit)
    .offset(offset)
    .all();
  const profiles = new Map(
    readProfiles(
      catalog,
      rows.flatMap(({ finding }) => finding.assetId ?? []),
    ).map((asset) => [asset.id, asset]),
  );
  const rules = countByRule(catalog);
  const total = rules.reduce(
    (sum, it) => sum + ((rule ?? it.rule) === it.rule ? (waived ? it.waived : it.open) : 0),
    0,
  );

  return {
    preset: catalog.settings.conventions.preset ?? null,
    rules,
    ...counted(total, paging),
    items: rows.map(({ finding: { assetId, datasetId, otherDatasetId, ...finding }, waiver }) => {
      const profile = profiles.get(assetId ?? 0);
      const [, title, advice] = RULES[finding.rule as RuleName];
      const asset = profile && {
        name: profile.name,
        kind: profile.kind,
        dataset: profile.dataset,
        shortName: profile.shortName,
      };
      return {
        ...finding,
        title,
        advice,
        asset: asset ?? null,
        waiver: waiver && { ...waiver, reason: shownText(catalog, waiver.reason) },
        mayWaive: canEdit(catalog.caller, profile ?? { owners: [] }),
      };
    }),
  };
}

export const waiverInput = z.strictObject({ reason: z.string().trim().min(1).max(1_000) });

/** A null reason withdraws the waiver. */
export function waiveFinding(visible: VisibleCatalog, key: string, reason: string | null): Promise<void> {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  requireRole(caller, "viewer", "waive findings");
  const { db } = catalog;
  return write(db, () => {
    const finding = visible.db.select().from(findings).where(eq(findings.key, key)).get();
    const [asset = { owners: [] }] = readProfiles(catalog, finding?.assetId ? [finding.assetId] : []);
    if (!canEdit(caller, asset))
      throw new HeliosError("forbidden", "Only stewards and the asset's owners can waive its findings.");
    if (!finding) throw new HeliosError("not-found", "There is no such finding. It may have been put right.");
    db.delete(waivers).where(eq(waivers.key, key)).run();
    if (reason !== null) db.insert(waivers).values({ key, reason, by: caller.id, at: catalog.now() }).run();
  });
}
