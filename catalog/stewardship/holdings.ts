import { eq, getTableColumns, sql } from "drizzle-orm";
import { LISTED, labelOwnerFinder, NOBODY, readProfiles } from "#catalog/inventory";
import type { AssetProfile } from "#catalog/model/asset.ts";
import { describedColumns } from "#catalog/sensitivity";
import { type Catalog, labelRulesOf, markChanged, markTablesChanged } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { inList, params, preparedFor } from "#db/queries.ts";
import { holdings, holdingTotals, ownerLabels } from "#db/schema/stewardship.ts";

export const EVERYONE = "*";

type Holding = typeof holdings.$inferSelect;
export type HoldingTotals = Omit<typeof holdingTotals.$inferSelect, "holder" | "datasetId">;

const { holder, datasetId, ...summed } = getTableColumns(holdingTotals);
export const TOTAL_COLUMNS = summed;
const TOTALS = Object.keys(summed) as (keyof HoldingTotals)[];
const FIELDS = Object.keys(getTableColumns(holdings)) as (keyof Holding)[];

const statements = preparedFor((db) => ({
  add: db.insert(holdings).values(params(...FIELDS)),
  remove: db.$prepare("delete from holdings where asset_id = ?"),
  addToTotals: db
    .insert(holdingTotals)
    .values(params("holder", "datasetId", ...TOTALS))
    .onConflictDoUpdate({
      target: [holder, datasetId],
      set: Object.fromEntries(TOTALS.map((name) => [name, sql`${summed[name]} + ${sql.placeholder(name)}`])),
    }),
  noteLabel: db.$prepare("insert or ignore into owner_labels (key, value, owner) values (?, ?, ?)"),
}));

function holdingsOf(catalog: Catalog, asset: AssetProfile): Holding[] {
  const isListed = LISTED.includes(asset.status);
  const counts = isListed && asset.kind !== "dataset";
  const columns = counts ? describedColumns(catalog, asset.id) : [];
  const figures = {
    assetId: asset.id,
    datasetId: asset.datasetId,
    assets: Number(counts),
    reads: counts ? (asset.usage?.reads ?? 0) : 0,
    undescribed: Number(counts && !asset.description),
    unowned: Number(counts && asset.owners.length === 0),
    columns: columns.length,
    undescribedColumns: columns.filter(({ description }) => !description).length,
    sourceChanges: isListed
      ? [asset, ...columns].filter(({ override }) => override?.sourceChanged).length
      : 0,
  };
  const owners = figures.unowned ? [NOBODY] : asset.owners.map(({ name }) => name);
  return [...new Set([EVERYONE, ...owners])].map((holder) => ({ ...figures, holder }));
}

function totalsOf({
  assets,
  reads,
  undescribed,
  unowned,
  columns,
  undescribedColumns,
  sourceChanges,
}: Holding): HoldingTotals {
  return {
    assets,
    reads,
    undescribed,
    undescribedReads: undescribed * reads,
    unowned,
    unownedReads: unowned * reads,
    columns,
    undescribedColumns,
    withColumnGaps: Math.sign(undescribedColumns),
    withSourceChanges: Math.sign(sourceChanges),
  };
}

/** Brings these assets' holdings, and the totals, in line with their profiles. Call it inside `write`. */
export function updateHoldings(catalog: Catalog, ids: readonly number[]): void {
  const { db } = catalog;
  const { add, remove, addToTotals } = statements(db);
  const rows = db.select().from(holdings).where(inList(holdings.assetId, ids)).all();
  const stored = groupBy(rows.map((row) => [row.assetId, row] as const));
  const differences = new Differences();
  const profiles = readProfiles(catalog, ids);

  for (const asset of profiles) {
    const [before = [], after] = [stored.get(asset.id), holdingsOf(catalog, asset)];
    if (summaryOf(before, FIELDS) === summaryOf(after, FIELDS)) continue;
    if (before.length > 0) remove.run(asset.id);
    for (const holding of before) differences.add(holding, -1);
    for (const holding of after) {
      add.run(holding);
      differences.add(holding, 1);
    }
    const hasChangedHands =
      before.length > 0 && summaryOf(before, ["holder"]) !== summaryOf(after, ["holder"]);
    if (asset.kind === "dataset" && hasChangedHands) markTablesChanged(catalog, asset.id);
  }
  for (const difference of differences.all()) addToTotals.run(difference);
  noteLabels(catalog, profiles);
}

function summaryOf(rows: Holding[], fields: (keyof Holding)[]): string {
  return rows
    .map((row) => fields.map((name) => row[name]).join())
    .sort()
    .join(";");
}

/** Sums a batch's effect on the totals, most of which falls on a few rows. */
class Differences {
  private readonly rows = new Map<string, typeof holdingTotals.$inferSelect>();

  add(holding: Holding, sign: 1 | -1): void {
    const key = `${holding.datasetId} ${holding.holder}`;
    const row = this.rows.get(key) ?? { ...noTotals(), holder: holding.holder, datasetId: holding.datasetId };
    const totals = totalsOf(holding);
    for (const name of TOTALS) row[name] += sign * totals[name];
    this.rows.set(key, row);
  }

  all() {
    return this.rows.values();
  }
}

export const noTotals = () => Object.fromEntries(TOTALS.map((name) => [name, 0])) as HoldingTotals;

function noteLabels(catalog: Catalog, profiles: AssetProfile[]): void {
  const [rules, ownerOf] = [labelRulesOf(catalog), labelOwnerFinder(catalog)];
  for (const named of profiles.flatMap(({ labels }) => rules.read(labels).owners))
    statements(catalog.db).noteLabel.run(...named.label, ownerOf(named).name);
}

/** Owners whose label now resolves to someone else, as when the person that it names first signs in. */
export function outdatedLabelOwners(catalog: Catalog): Set<string> {
  const [rules, ownerOf] = [labelRulesOf(catalog), labelOwnerFinder(catalog)];
  const labels = catalog.db.select().from(ownerLabels).all();
  const outdated = labels.filter(
    ({ key, value, owner }) => rules.read({ [key]: value }).owners.map(ownerOf)[0]?.name !== owner,
  );
  return new Set(outdated.map(({ owner }) => owner));
}

export function markHoldingsChanged(catalog: Catalog, owner: string): void {
  const { db } = catalog;
  const held = db.select({ id: holdings.assetId }).from(holdings).where(eq(holdings.holder, owner)).all();
  for (const { id } of held) markChanged(catalog, id);
  db.delete(ownerLabels).where(eq(ownerLabels.owner, owner)).run();
}
