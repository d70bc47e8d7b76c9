// The search box's language. The portal runs this in the browser too, to turn clicks into typed filters.

export const LONGEST_QUERY = 2_000;

export const FACET_FIELDS = ["domain", "kind", "layer", "is", "project", "dataset", "owner", "tag"] as const;
export type FacetField = (typeof FACET_FIELDS)[number];

const FILTER_FIELDS = [...FACET_FIELDS, "column", "label"] as const;
export type FilterField = (typeof FILTER_FIELDS)[number];

/** A word or name, a "quoted phrase" or a `field:value`; a leading minus negates any of them. */
export interface Clause {
  field?: FilterField;
  value: string;
  quoted: boolean;
  negated: boolean;
  /** As it was typed. */
  source: string;
}

const CLAUSE = new RegExp(
  String.raw`(-(?=[^\s-]))?(?:(${FILTER_FIELDS.join("|")}): ?)?(?:"((?:""|[^"])*)"|[“„]([^“”]*)[“”]|(\S+)|(?<=: ?)$)`,
  "giu",
);

/** Any text parses: what is no filter or closed phrase is words. */
export function parseSearchQuery(query: string): Clause[] {
  return [...query.matchAll(CLAUSE)]
    .filter(([source]) => source !== "")
    .map(([source, minus, field, straight, curly, bare = ""]) => ({
      field: field?.toLowerCase() as FilterField | undefined,
      value: straight?.replaceAll('""', '"') ?? curly ?? bare,
      quoted: (straight ?? curly) !== undefined,
      negated: minus !== undefined,
      source,
    }));
}

export const isFilter = ({ field, negated }: Clause): boolean => field !== undefined || negated;

export function withFilter(query: string, field: FilterField, value: string): string {
  const typed = /^[^\s"“„*]+$/.test(value) ? value : `"${value.replaceAll('"', '""')}"`;
  // An open quote or a filter without its value would swallow what follows.
  const finished = parseSearchQuery(query)
    .filter(({ value }) => value !== "")
    .map(({ source, quoted }) => (quoted ? source : source.replace(/["“„]/g, "")));
  return [...finished, `${field}:${typed}`].join(" ");
}

export function withoutClauses(query: string, unwanted: (clause: Clause) => boolean): string {
  return parseSearchQuery(query)
    .filter((clause) => !unwanted(clause))
    .map(({ source }) => source)
    .join(" ");
}

export const SORTS = ["relevance", "popular", "updated", "name"] as const;

export type Sort = (typeof SORTS)[number];
