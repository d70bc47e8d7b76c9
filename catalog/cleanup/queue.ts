import { and, count, desc, eq, gte, isNotNull, not, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { listDatasets, readProfiles, resolveDomain, resolveHolder } from "#catalog/inventory";
import { type AssetProfile, assetIdsOf, withOwnerNames } from "#catalog/model/asset.ts";
import type { Domain } from "#catalog/model/domains.ts";
import { assetsById, type Catalog, earliestNow } from "#catalog/store";
import { formatMoney } from "#catalog/util/format.ts";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { filterParam } from "#catalog/util/validation.ts";
import { containsText, inList } from "#db/queries.ts";
import { cleanupCases, verdicts } from "#db/schema/cleanup.ts";
import { assets } from "#db/schema/inventory.ts";
import { holdings } from "#db/schema/stewardship.ts";
import { caseOf } from "./cases.ts";
import { readExemptions } from "./current-verdict.ts";

export const queueFilter = z.object({
  filter: filterParam.describe("Part of the name"),
  domain: filterParam,
  dataset: filterParam,
  owner: filterParam.describe("A team or a person"),
  minSaving: z.coerce.number().nonnegative().default(0),
  verdict: z.enum(["dead-end", "unused"]).optional(),
  group: z
    .string()
    .regex(/^(chain|backups|leftovers)-\d{1,15}$/, "must be a group's key")
    .optional(),
  show: z.enum(["undecided", "all"]).default("undecided"),
});

type QueueFilter = z.output<typeof queueFilter>;

const GROUP_WORDS: Record<string, string> = {
  chain: "one unused chain",
  backups: "one table's backups",
  leftovers: "one group of test leftovers",
};

/** "Unused, in acme.shop, owned by Finance". Empty where nothing is filtered. */
export function describeFilter(catalog: VisibleCatalog, chosen: Omit<QueueFilter, "show">): string {
  const { filter, domain, dataset, owner, minSaving, verdict, group } = chosen;
  const { currency } = catalog.settings.cleanup.prices;
  const parts: Record<keyof typeof chosen, unknown> = {
    group: group && GROUP_WORDS[group.replace(/-\d+$/, "")],
    verdict: verdict?.replace("-", " "),
    filter: filter && `named like "${filter}"`,
    domain: domain && `in ${resolveDomain(catalog, domain).name}`,
    dataset: dataset && `in ${resolveAsset(catalog, dataset).name}`,
    owner: owner && `owned by ${resolveHolder(catalog, owner).title}`,
    minSaving: minSaving && `saving at least ${formatMoney(minSaving, currency)} a month`,
  };
  return Object.values(parts)
    .filter(Boolean)
    .join(", ")
    .replace(/^./, (first) => first.toUpperCase());
}

/** The condition on `verdicts` that selects the caller's candidates. */
export function candidatesWhere(catalog: VisibleCatalog, chosen: QueueFilter): SQL | undefined {
  const { filter, domain, dataset, owner, minSaving, verdict, group, show } = chosen;
  const [groupKind, groupId] = group?.split("-") ?? [];
  const decided = catalog.db
    .select({ id: cleanupCases.assetId })
    .from(cleanupCases)
    .where(sql`state in ('drop', 'ask') or (state = 'defer' and until > ${earliestNow(catalog)})`);
  return and(
    sql`${verdicts.removable}`,
    not(inList(verdicts.assetId, readExemptions(catalog).keys())),
    show === "undecided" ? sql`${verdicts.assetId} not in ${decided}` : undefined,
    minSaving > 0 ? gte(verdicts.cost, minSaving) : undefined,
    verdict && eq(verdicts.verdict, verdict),
    domain ? inList(verdicts.datasetId, resolveDomain(catalog, domain).datasetIds) : undefined,
    dataset ? eq(verdicts.datasetId, resolveAsset(catalog, dataset).datasetId) : undefined,
    group
      ? sql`${verdicts.groupKind} = ${groupKind} and ${verdicts.groupId} = ${Number(groupId)}`
      : undefined,
    filter
      ? sql`exists (select 1 from ${assets} where ${assets.id} = ${verdicts.assetId} and ${containsText(assets.name, filter)})`
      : undefined,
    owner
      ? sql`${verdicts.assetId} in (select asset_id from ${holdings} where holder = ${resolveHolder(catalog, owner).name})`
      : undefined,
  );
}

/** The most expensive first. */
export function candidateRows({ db }: Catalog, where: SQL | undefined, limit: number, offset = 0) {
  return db
    .select()
    .from(verdicts)
    .where(where)
    .orderBy(desc(verdicts.cost), desc(verdicts.datasetId), desc(verdicts.assetId))
    .limit(limit)
    .offset(offset)
    .all();
}

export function groupKeyOf({
  groupKind,
  groupId,
}: Pick<typeof verdicts.$inferSelect, "groupKind" | "groupId">): string | null {
  return groupKind && `${groupKind}-${groupId}`;
}

export function listCandidates(catalog: VisibleCatalog, query: QueueFilter & Paging) {
  const { limit: _, cursor, ...chosen } = query;
  const where = candidatesWhere(catalog, chosen);
  const { offset, limit } = rangeOf(query);
  const { total, saving, groups } = sumCandidates(catalog, chosen);
  const rows = offset < total ? candidateRows(catalog, where, limit, offset) : [];
  const profiles = readProfiles(catalog, assetIdsOf(rows));
  return {
    ...counted(total, query),
    saving,
    items: rows.map((row, index) => {
      const { name, kind, dataset, shortName, sizeBytes, owners } = profiles[index] as AssetProfile;
      const { state, revision } = caseOf(catalog, row.assetId);
      const { verdict, cost: monthlyCost, lastUseDay, groupKind } = row;
      const asset = withOwnerNames({ name, kind, dataset, shortName, sizeBytes, owners });
      return {
        ...asset,
        verdict,
        monthlyCost,
        lastUseDay,
        groupKind,
        group: groupKeyOf(row),
        state,
        revision,
      };
    }),
    groups,
    domains: savingsByDomain(catalog, { ...chosen, domain: "" }),
  };
}

/** The domains that have candidates, the most expensive first. */
function savingsByDomain(catalog: VisibleCatalog, chosen: QueueFilter) {
  const domainOf = new Map(listDatasets(catalog).flatMap(({ id, domain }) => (domain ? [[id, domain]] : [])));
  if (domainOf.size === 0) return [];
  const sums = new Map<string, Domain & { size: number; saving: number }>();
  const byDataset = catalog.db
    .select({ datasetId: verdicts.datasetId, size: count(), saving: sql<number>`total(${verdicts.cost})` })
    .from(verdicts)
    .where(candidatesWhere(catalog, chosen))
    .groupBy(verdicts.datasetId);
  for (const { datasetId, size, saving } of byDataset.all()) {
    const domain = domainOf.get(datasetId);
    if (!domain) continue;
    const { key, name } = domain;
    const sum = sums.get(key) ?? { key, name, size: 0, saving: 0 };
    sums.set(key, { ...sum, size: sum.size + size, saving: sum.saving + saving });
  }
  return [...sums.values()].sort((a, b) => b.saving - a.saving);
}

function sumCandidates(catalog: VisibleCatalog, chosen: QueueFilter) {
  // A page can stop at its last row. A sum reads every row, and then one pass over the names beats looking each up.
  const where = and(
    candidatesWhere(catalog, { ...chosen, filter: "" }),
    chosen.filter
      ? sql`${verdicts.assetId} in (select id from ${assets} where ${containsText(assets.name, chosen.filter)})`
      : undefined,
  );
  const { total = 0, saving = 0 } =
    catalog.db
      .select({ total: count(), saving: sql<number>`total(${verdicts.cost})` })
      .from(verdicts)
      .where(where)
      .get() ?? {};
  return { total, saving, groups: dearestGroups(catalog, where) };
}

const GROUPS_SHOWN = 6;

function dearestGroups(catalog: Catalog, where: SQL | undefined) {
  const saving = sql<number>`total(${verdicts.cost})`;
  const groups = catalog.db
    .select({
      groupKind: verdicts.groupKind,
      groupId: verdicts.groupId,
      size: count(),
      saving,
      memberId: sql<number>`max(${verdicts.assetId})`,
    })
    .from(verdicts)
    .where(and(isNotNull(verdicts.groupKind), where))
    .groupBy(verdicts.groupKind, verdicts.groupId)
    .having(sql`count(*) > 1`)
    .orderBy(desc(saving))
    .limit(GROUPS_SHOWN)
    .all();
  const members = assetsById(
    catalog,
    groups.map(({ memberId }) => memberId),
  );
  return groups.map(({ size, saving, memberId, ...group }) => {
    const member = members.get(memberId);
    return {
      key: groupKeyOf(group),
      kind: group.groupKind,
      size,
      saving,
      around: group.groupKind === "chain" ? member?.shortName : member?.dataset,
    };
  });
}
