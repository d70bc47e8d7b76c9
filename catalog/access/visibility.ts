import { type Caller, GUEST, hasRole } from "#catalog/model/caller.ts";
import { fullName } from "#catalog/model/names.ts";
import { type Catalog, stateOf, wholeOf } from "#catalog/store";
import { preparedFor } from "#db/queries.ts";
import { readerOf } from "#db/readers.ts";
import { restrictions } from "#db/schema/access.ts";
import { hasUncommitted } from "#db/write.ts";
import { type DatasetName, datasetMatcher, datasetsAfter, datasetsMeantBy } from "./patterns.ts";

/**
 * The catalog as one caller may see it. Whatever answers a person is handed this, for one request. Its `db`
 * cannot write, sees only what is committed, and has no row of a dataset that is hidden from the caller.
 * Keep neither `db` nor its statements across an `await`.
 */
export interface VisibleCatalog extends Catalog {
  readonly caller: Caller;
}

export function asSeenBy(catalog: Catalog, caller: Caller): VisibleCatalog {
  const whole = wholeOf(catalog);
  let db: Catalog["db"] | undefined;
  const visible: VisibleCatalog = Object.create(whole, {
    caller: { value: caller },
    // Opened lazily: many visible catalogs only redact a message and need no connection.
    db: {
      get() {
        if (hasUncommitted(whole.db))
          throw new Error("After a write, read the whole catalog until it commits.");
        // Chosen again after each await, in which a dataset or a restriction may have been added.
        if (!db)
          queueMicrotask(() => {
            db = undefined;
          });
        db ??= readerOf(whole.db, hiddenFrom(visible));
        return db;
      },
    },
  });
  return visible;
}

export const isVisible = (catalog: Catalog): catalog is VisibleCatalog => wholeOf(catalog) !== catalog;

/** The caller to redact text for. Anything computed from the whole catalog must be safe for anyone to read. */
export const audienceOf = (catalog: Catalog): VisibleCatalog =>
  isVisible(catalog) ? catalog : asSeenBy(catalog, GUEST);

interface Restriction {
  /** Null for one from the configuration. */
  id: number | null;
  pattern: string;
  teams: string[];
  upcoming: boolean;
}

export interface Rule extends Restriction {
  covers(name: DatasetName): boolean;
  /** The crawled datasets that it covers: their names by id. */
  datasets: Map<number, string>;
  /** Its pattern matches no dataset and is not upcoming, so `datasets` are those that it may have meant. */
  isMistaken: boolean;
}

/** A crawl may store a restricted dataset while a request is under way, so any newer one counts as hidden. */
class HiddenDatasets extends Set<number> {
  constructor(
    ids: number[],
    readonly judgedUpTo: number,
    readonly key: string,
  ) {
    super(ids);
  }

  override has(id: number): boolean {
    return id > this.judgedUpTo || super.has(id);
  }
}

const NOTHING: ReadonlySet<number> = new Set();

const statements = preparedFor((db) => ({
  stamp: db.$prepare<[], { lastAsset: number | null; ruleIds: string }>(
    "select max(id) as lastAsset, (select coalesce(group_concat(id), '') from restrictions) as ruleIds from assets",
  ),
}));

const cache = stateOf("visibility", () => ({
  ruleIds: undefined as string | undefined,
  read: [] as ReadRule[],
  rules: [] as Rule[],
  judgedUpTo: 0,
  /** Judged inside a transaction, whose ids go to other datasets if it is rolled back. */
  isTentative: false,
  /** Cached by the patterns that exclude a caller, which most callers share. */
  hidden: new Map<string, HiddenDatasets>(),
}));

type ReadRule = ReturnType<typeof readRules>[number];

function readRules({ db, settings }: Catalog) {
  const configured = settings.access.restricted.flatMap(({ datasets, ...entry }) =>
    datasets.map((pattern) => ({ id: null, pattern, ...entry })),
  );
  return [...configured, ...db.select().from(restrictions).orderBy(restrictions.pattern).all()].map(
    (restriction: Restriction) => ({
      restriction,
      matches: datasetMatcher(restriction.pattern),
      matched: new Map<number, string>(),
    }),
  );
}

/** A pattern is read before any crawl can check it, so a mistyped one must hide too much and not too little. */
function ruleOf(catalog: Catalog, { restriction, matches, matched }: ReadRule): Rule {
  if (matched.size > 0 || restriction.upcoming)
    return { ...restriction, covers: matches, datasets: matched, isMistaken: false };
  const { holding, resembling } = datasetsMeantBy(catalog, restriction.pattern);
  const datasets = new Map([...holding, ...resembling].map(({ id, ...name }) => [id, fullName(name)]));
  const names = new Set([...datasets.values()].map((name) => name.toLowerCase()));
  const covers = (name: DatasetName) =>
    matches(name) || names.has(fullName({ project: name.project, dataset: name.dataset }).toLowerCase());
  return { ...restriction, covers, datasets, isMistaken: true };
}

/** Costs one small query while nothing changed. Datasets are never renamed, so only new ones need judging. */
export function currentRules(seen: Catalog): readonly Rule[] {
  const catalog = wholeOf(seen);
  const known = cache(catalog);
  const { lastAsset, ruleIds } = statements(catalog.db).stamp.get() ?? {};
  const isUnsettled = known.isTentative && !hasUncommitted(catalog.db);
  if (ruleIds !== known.ruleIds || isUnsettled)
    Object.assign(known, { ruleIds, read: readRules(catalog), judgedUpTo: 0 });
  else if (known.read.length === 0 || (lastAsset ?? 0) <= known.judgedUpTo) return known.rules;

  for (const { id, ...name } of known.read.length > 0 ? datasetsAfter(catalog, known.judgedUpTo) : [])
    for (const { matches, matched } of known.read) if (matches(name)) matched.set(id, fullName(name));
  known.rules = known.read.map((rule) => ruleOf(catalog, rule));
  known.judgedUpTo = lastAsset ?? 0;
  known.isTentative = hasUncommitted(catalog.db);
  known.hidden.clear();
  return known.rules;
}

/** Administrators see everything. Everyone else, stewards included, must pass every rule that applies. */
function rulesAgainst(catalog: VisibleCatalog): Rule[] {
  if (hasRole(catalog.caller, "admin")) return [];
  return currentRules(catalog).filter(
    ({ teams }) => !teams.some((team) => catalog.caller.teams.includes(team)),
  );
}

/** Whether any restriction applies to the caller, even one that covers no crawled dataset. */
export function isRestrictedFromAny(catalog: VisibleCatalog): boolean {
  return rulesAgainst(catalog).length > 0;
}

/** The same for all callers who see the same. */
export function restrictionsOn(catalog: VisibleCatalog): string {
  return keyOf(rulesAgainst(catalog));
}

const keyOf = (rules: Rule[]) => rules.map(({ pattern, isMistaken }) => `${pattern} ${isMistaken}`).join();

/** Undefined where no restriction applies to the caller. */
function hiddenFrom(catalog: VisibleCatalog): HiddenDatasets | undefined {
  const rules = rulesAgainst(catalog);
  if (rules.length === 0) return undefined;
  const { hidden, judgedUpTo } = cache(catalog);
  const key = keyOf(rules);
  if (!hidden.has(key)) {
    const ids = rules.flatMap(({ datasets }) => [...datasets.keys()]);
    hidden.set(key, new HiddenDatasets(ids, judgedUpTo, key));
  }
  return hidden.get(key);
}

/** Ids of the datasets that must appear nowhere for this caller, for what `db` does not filter, such as the search index. */
export function hiddenDatasets(catalog: VisibleCatalog): ReadonlySet<number> {
  return hiddenFrom(catalog) ?? NOTHING;
}

/** The same rule by name, for a dataset that SQL or a log mentions and that no crawl may have seen. */
export function hiddenByName(catalog: VisibleCatalog): (name: DatasetName) => boolean {
  const rules = rulesAgainst(catalog);
  return (name) => rules.some((rule) => rule.covers(name));
}
