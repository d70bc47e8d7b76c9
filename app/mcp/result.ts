// An assistant pays for every word that it reads, so answers are bounded and say where they were cut.

const LONGEST_ANSWER = 24_000;
const LONGEST_TEXT = 4_000;
const LONGEST_INNER_LIST = 20;

export interface Listing {
  items: unknown[];
  /** Of the whole list, where `items` is a part. */
  total?: number;
  /** Where `items` begins, for a list that can be read on. */
  offset?: number;
}

export interface ToolResult {
  facts: object;
  /** In order of importance: the last are cut first. */
  lists?: Record<string, Listing>;
}

export function shorten(text: string | null | undefined, longest: number): string | undefined {
  if (!text || text.length <= longest) return text ?? undefined;
  return `${text.slice(0, longest).replace(/\p{Surrogate}$/u, "")}… [${text.length - longest} more characters]`;
}

function compact(value: unknown): unknown {
  if (value === null || value === "") return undefined;
  if (typeof value === "string") return shorten(value, LONGEST_TEXT);
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) {
    const more = value.length - LONGEST_INNER_LIST;
    const shown = value.slice(0, LONGEST_INNER_LIST).map(compact);
    return shown.length === 0 ? undefined : more > 0 ? [...shown, `… and ${more} more`] : shown;
  }
  const fields = Object.entries(value).map(([key, field]) => [key, compact(field)]);
  const filled = fields.filter(([, field]) => field !== undefined);
  return filled.length === 0 ? undefined : Object.fromEntries(filled);
}

/** JSON, in which nothing that people wrote can pass for part of the structure. Empty facts are left out. */
export function render({ facts, lists = {} }: ToolResult): string {
  const answer: Record<string, unknown> = { ...(compact(facts) as object) };
  const cut: string[] = [];
  let room = LONGEST_ANSWER - JSON.stringify(answer).length;
  for (const [name, { items, offset, total = items.length }] of Object.entries(lists)) {
    const shown: unknown[] = [];
    for (const item of items.map(compact)) {
      room -= JSON.stringify(item).length + 1;
      // Always keep one item, or paging would never advance.
      if (room < 0 && shown.length > 0) break;
      shown.push(item);
    }
    answer[name] = shown;
    const end = (offset ?? 0) + shown.length;
    const readOn = offset === undefined || shown.length === 0 ? "" : ` Pass offset ${end} for more.`;
    if (end < total) cut.push(`${name}: ${shown.length} of ${total} shown.${readOn}`);
  }
  return JSON.stringify(cut.length > 0 ? { ...answer, cut } : answer);
}
