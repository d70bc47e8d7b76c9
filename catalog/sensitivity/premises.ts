// Stored results also depend on things that the change feed does not tell of.
import { eq } from "drizzle-orm";
import { currentRules } from "#catalog/access";
import { type Catalog, markChanged } from "#catalog/store";
import { inList } from "#db/queries.ts";
import { descriptionHeirs, propagationPremises } from "#db/schema/propagation.ts";
import { write, writeInBatches } from "#db/write.ts";

export function readPremise({ db }: Catalog, name: string): string | undefined {
  return db.select().from(propagationPremises).where(eq(propagationPremises.name, name)).get()?.value;
}

export function savePremise({ db }: Catalog, name: string, value: string): void {
  db.insert(propagationPremises)
    .values({ name, value })
    .onConflictDoUpdate({ target: propagationPremises.name, set: { value } })
    .run();
}

/** For the datasets that were restricted or opened since the last time. Says whether they have any heirs. */
export async function markInheritorsChanged(catalog: Catalog): Promise<boolean> {
  const { db } = catalog;
  const before = new Set<number>(JSON.parse(readPremise(catalog, "restricted") ?? "[]"));
  const now = new Set(currentRules(catalog).flatMap(({ datasets }) => [...datasets.keys()]));
  const changed = [...before, ...now].filter((id) => before.has(id) !== now.has(id));
  if (changed.length === 0) return false;
  const inheritors = db
    .selectDistinct({ assetId: descriptionHeirs.assetId })
    .from(descriptionHeirs)
    .where(inList(descriptionHeirs.originDatasetId, changed))
    .all();
  await writeInBatches(db, inheritors, ({ assetId }) => markChanged(catalog, assetId));
  await write(db, () => savePremise(catalog, "restricted", JSON.stringify([...now])));
  return inheritors.length > 0;
}
