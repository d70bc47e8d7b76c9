// Some of what follows a crawl weighs the whole catalog. It is skipped while nothing that it rests on has changed.
import { hash } from "node:crypto";
import { type Catalog, latestChange, progressOf, revisionOfRules } from "#catalog/store";
import { timesLogStored } from "#catalog/usage";
import { dayOf } from "#catalog/util/time.ts";
import { write } from "#db/write.ts";
import { version } from "../../package.json";

/** Each sums up one kind of stored fact that the change feed does not tell of. */
const FACTS = [
  'select total("from"), total("to") from usage_coverage',
  "select group_concat(source || projects || ifnull(organization, '')) from usage_sources",
  "select count(*), max(id), total(superseded) from derivations",
  "select count(*), max(id), group_concat(hash), total(built_at) from declared_nodes",
  "select count(*), total(at) from pipeline_runs",
  "select group_concat(source || outcomes || (listed_at > ifnull((select max(built_at) from declared_nodes), 0))) from listings",
  "select max(revision) from cleanup_cases",
  "select count(*) from definition_versions",
];

/** A table's lateness is measured at its source's last listing. */
export const FRESHNESS_FACTS = [
  "select total(listed_at) from listings where outcomes <> '[]'",
  "select count(*), total(at) from freshness_results",
  "select count(*), total(warn_after), total(error_after) from freshness_limits",
];

/** Declares work that is due again after a change of facts or rules, and otherwise once a day. */
export function wholeCatalogWork(name: string, moreFacts: string[] = []) {
  const lastDone = progressOf<{ facts: string; change: number } | null>(name, null);
  return (catalog: Catalog) => {
    const { db } = catalog;
    const sums = [...FACTS, ...moreFacts].map((sql) => db.$prepare(sql).raw().get());
    sums.push(timesLogStored.read(catalog));
    const facts = hash(
      "sha1",
      JSON.stringify([version, dayOf(catalog.now()), revisionOfRules(db), catalog.settings, sums]),
    );
    const done = lastDone.read(catalog);
    return {
      isDue: done?.facts !== facts || done.change !== latestChange(catalog),
      /** `change` is where the feed stood when the work read the assets. */
      markDone: (change: number) => write(db, () => lastDone.save(catalog, { facts, change })),
    };
  };
}
