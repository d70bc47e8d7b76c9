import { and, eq, gt, lte, not, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { inList, param, preparedFor, unindexed } from "#db/queries.ts";
import { restrictions } from "#db/schema/access.ts";
import { assets } from "#db/schema/inventory.ts";
import { type Catalog, stateOf } from "../catalog.ts";
import { type DatasetRef, fullName } from "../model/names.ts";
import { matchesAny } from "../model/patterns.ts";
import { type Caller, hasRole } from "./caller.ts";

type DatasetName = Pick<DatasetRef, "project" | "dataset">;

interface Rule {
  /** Null for a rule from the configuration. */
  id: number | null;
  pattern: string;
  teams: string[];
  covers(name: DatasetName): boolean;
  /** The crawled datasets that it covers: their names by id. */
  datasets: Map<number, string>;
}

/** A crawl may store a restricted dataset while a request is under way, so any newer one counts as hidden. */
class HiddenDatasets extends Set<number> {
  constructor(
    ids: number[],
    readonly judgedUpTo: number,
  ) {
    super(ids);
  }

  override has(id: number): boolean {
    return id > this.judgedUpTo || super.has(id);
  }
}

const NOTHING: ReadonlySet<number> = new Set();

const statements = preparedFor((db) => ({
  stamp: db.$client.prepare<[], { lastAsset: number | null; ruleIds: string }>(
    "select max(id) as lastAsset, (select coalesce(group_concat(id), '') from restrictions) as ruleIds from assets",
  ),
  datasetsAfter: db
    .select({ id: assets.id, project: assets.project, dataset: assets.dataset })
    .from(assets)
    .where(and(eq(assets.kind, sql`'dataset'`), gt(unindexed(assets.id), param("after"))))
    .prepare(),
}));

const cache = stateOf("visibility", () => ({
  ruleIds: undefined as string | undefined,
  rules: [] as Rule[],
  judgedUpTo: 0,
  /** By the patterns that shut a caller out, which few callers differ in. */
  hidden: new Map<string, HiddenDatasets>(),
}));

/** `bq` writes `project:dataset`, and people write `hr.*` for everything in `hr`. */
function readingsOf(pattern: string): string[] {
  const spellings = [pattern, pattern.replace(/\.\*$/, "")].filter(Boolean);
  return spellings.flatMap((spelling) => [spelling, spelling.replace(/:([^.:]*)$/, ".$1")]);
}

function readRules({ db, settings }: Catalog): Rule[] {
  const configured = settings.access.restricted.flatMap(({ datasets, teams }) =>
    datasets.map((pattern) => ({ id: null, pattern, teams })),
  );
  return [...configured, ...db.select().from(restrictions).orderBy(restrictions.pattern).all()].map(
    (rule) => {
      const matches = matchesAny(readingsOf(rule.pattern), { ignoreCase: true });
      const covers = (name: DatasetName) =>
        matches(name.dataset) || matches(`${name.project}.${name.dataset}`);
      return { ...rule, covers, datasets: new Map() };
    },
  );
}

/** Costs one small query while nothing changed. Datasets are never renamed, so only new ones need judging. */
export function currentRules(catalog: Catalog): readonly Rule[] {
  const known = cache(catalog);
  const { stamp, datasetsAfter } = statements(catalog.db);
  const { lastAsset, ruleIds } = stamp.get() ?? {};
  if (ruleIds !== known.ruleIds) {
    Object.assign(known, { ruleIds, rules: readRules(catalog), judgedUpTo: 0 });
    known.hidden.clear();
  }
  if (known.rules.length > 0 && lastAsset && lastAsset > known.judgedUpTo) {
    for (const { id, ...name } of datasetsAfter.all({ after: known.judgedUpTo }))
      for (const rule of known.rules) if (rule.covers(name)) rule.datasets.set(id, fullName(name));
    known.judgedUpTo = lastAsset;
    known.hidden.clear();
  }
  return known.rules;
}

/** Administrators see everything. Everyone else, stewards included, must pass every rule that applies. */
function rulesAgainst(catalog: Catalog, caller: Caller): Rule[] {
  if (hasRole(caller, "admin")) return [];
  return currentRules(catalog).filter(({ teams }) => !teams.some((team) => caller.teams.includes(team)));
}

/** Whether any restriction applies to the caller, even one that covers no crawled dataset. */
export function isShutOut(catalog: Catalog, caller: Caller): boolean {
  return rulesAgainst(catalog, caller).length > 0;
}

/** The same for all callers who see the same. */
export function restrictionsOn(catalog: Catalog, caller: Caller): string {
  return keyOf(rulesAgainst(catalog, caller));
}

const keyOf = (rules: Rule[]) => rules.map(({ pattern }) => pattern).join();

/** Undefined where no restriction applies to the caller. */
function hiddenFrom(catalog: Catalog, caller: Caller): HiddenDatasets | undefined {
  const rules = rulesAgainst(catalog, caller);
  if (rules.length === 0) return undefined;
  const { hidden, judgedUpTo } = cache(catalog);
  const key = keyOf(rules);
  if (!hidden.has(key)) {
    const ids = rules.flatMap(({ datasets }) => [...datasets.keys()]);
    hidden.set(key, new HiddenDatasets(ids, judgedUpTo));
  }
  return hidden.get(key);
}

/** Ids of the datasets that, with all their assets, must appear nowhere for this caller. */
export function hiddenDatasets(catalog: Catalog, caller: Caller): ReadonlySet<number> {
  return hiddenFrom(catalog, caller) ?? NOTHING;
}

/** The same rule as a query condition on a column that holds a dataset's id. */
export function visibleTo(
  catalog: Catalog,
  caller: Caller,
  datasetId: SQLWrapper = assets.datasetId,
): SQL | undefined {
  const hidden = hiddenFrom(catalog, caller);
  return hidden && and(not(inList(datasetId, hidden)), lte(unindexed(datasetId), hidden.judgedUpTo));
}

/** The same rule by name, for a dataset that SQL or a log mentions and that no crawl may have seen. */
export function hiddenByName(catalog: Catalog, caller: Caller): (name: DatasetName) => boolean {
  const rules = rulesAgainst(catalog, caller);
  return (name) => rules.some((rule) => rule.covers(name));
}
