import { and, desc, eq, sql } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { curatedValues } from "#db/schema/curation.ts";
import { assets } from "#db/schema/inventory.ts";

const EDITS_SAMPLED = 2_000;

/** For a picker, so that people reuse spellings: the commonest among recently given tags that hold the text. */
export function suggestTags(catalog: VisibleCatalog, text: string, limit: number): string[] {
  const recent = catalog.db
    .select({ value: curatedValues.value })
    .from(curatedValues)
    .crossJoin(assets)
    .where(and(sql`${curatedValues.field} = 'tags'`, eq(assets.id, curatedValues.assetId)))
    .orderBy(desc(curatedValues.editId))
    .limit(EDITS_SAMPLED)
    .all();
  const counts = new Map<string, number>();
  for (const tag of recent.flatMap(({ value }): string[] => JSON.parse(value) ?? []))
    if (tag.toLowerCase().includes(text.toLowerCase())) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, limit)
    .map(([tag]) => tag);
}
