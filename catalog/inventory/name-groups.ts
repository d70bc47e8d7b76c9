// Until there are domains, datasets' names are the best guide to the parts of a business.
import { groupBy } from "#catalog/util/group-by.ts";

/** Words that say how far data has come, and not what it is about. */
const STAGE = [
  "raw|src|source|landing|external|live|stable|bronze|staging|stg|silver|int|intermediate|derived",
  "core|dwh|marts?|gold|reporting|views|prod|nonprod|dev|test|v\\d+",
].join("|");
const LEADING_STAGE = new RegExp(`^(${STAGE})_(?=.)`);
const TRAILING_STAGE = new RegExp(`(?<=.)_(${STAGE})$`);

function stemOf(name: string): string {
  const shorter = name.replace(TRAILING_STAGE, "");
  const stem = shorter === name ? name.replace(LEADING_STAGE, "") : shorter;
  return stem === name ? name : stemOf(stem);
}

/**
 * By the stem that their names share: `raw_shop`, `shop_derived` and `shop_eu` all go under `shop`. A longer stem joins
 * a shorter one only if that is some dataset's, so `google_ads` and `google_play` stay apart.
 */
export function groupByName<Dataset extends { dataset: string }>(
  datasets: Dataset[],
): Map<string, Dataset[]> {
  const stemmed = datasets.map((it) => [stemOf(it.dataset.toLowerCase()), it] as const);
  const stems = new Set(stemmed.map(([stem]) => stem));
  function shortest(stem: string): string {
    const beginnings = [...stem.matchAll(/_/g)].map(({ index }) => stem.slice(0, index));
    return beginnings.find((beginning) => stems.has(beginning)) ?? stem;
  }
  return groupBy(stemmed.map(([stem, it]) => [shortest(stem), it] as const));
}
