import type { Job } from "#catalog/model/jobs.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import { analyseSql } from "../sql/analyse.ts";
import type { TableName } from "../sql/analysis.ts";
import { type KnownTables, refOf } from "./known-tables.ts";
import { ReadSet, UNKNOWN_COLUMNS } from "./read-set.ts";

/**
 * Returns a function that resolves a table name in a job's SQL. The log omits the job's default project and dataset, so
 * they are inferred from the tables that it lists. More than one result means that each is a guess.
 */
export function nameResolver(
  job: Pick<Job, "project" | "reads" | "destination" | "sql" | "outcome">,
  known: KnownTables,
): (name: TableName) => TableRef[] {
  const listed = new Map(
    [...job.reads, ...(job.destination ? [job.destination] : [])].map((table) => [fullName(table), table]),
  );
  const isRead = new Set(job.reads.map(fullName));

  function standsOnListed(view: TableRef): boolean {
    const reads = new ReadSet(known);
    reads.add({ table: view, route: "direct", unexplained: false, columns: UNKNOWN_COLUMNS });
    return (
      reads.hasGap || reads.all().some(({ table, route }) => route === "view" && isRead.has(fullName(table)))
    );
  }

  function withoutDataset(table: string): TableRef[] {
    const found = [...listed.values()].filter((other) => other.table.toLowerCase() === table.toLowerCase());
    // A script's temporary table hides all others of its name.
    const temporary = found.find((other) => known.isAnonymous(other));
    if (temporary) return [temporary];
    const unlisted = known.namesakes(table).filter((other) => !listed.has(fullName(other)));
    // The log lists no view, and for a cache hit nothing at all.
    return [...found, ...(isRead.size === 0 ? unlisted : unlisted.filter(standsOnListed))];
  }

  let withoutProject: Set<string> | undefined;
  /** This takes a second analysis, so it runs only for a name that exists in several projects. */
  function lacksProject(name: TableName): boolean {
    withoutProject ??= new Set(analyseSql(job.sql ?? "", { lineageOnly: true }).reads.map(fullName));
    return withoutProject.has(fullName({ ...name, project: "" }));
  }

  function resolve(name: TableName): TableRef[] {
    if (name.dataset === "") return withoutDataset(name.table);
    const own = refOf(name);
    if (name.project !== job.project || listed.has(fullName(name))) return [own];
    // The default project need not be the one in which the job ran.
    const exists = known.assetOf(name) !== undefined;
    const elsewhere = [...listed.values()].find(
      ({ dataset, table }) => dataset === name.dataset && table === name.table,
    );
    if (elsewhere && !exists) return [elsewhere];
    const isUnlisted = isRead.size === 0 && (job.outcome !== "done" || !exists);
    const rivals = known.inOtherProjects(name).filter((other) => isUnlisted || standsOnListed(other));
    if (rivals.length === 0 || !lacksProject(name)) return [own];
    return exists || isUnlisted ? [own, ...rivals] : rivals;
  }

  const answers = new Map<string, TableRef[]>();
  return (name) => {
    const key = fullName(name);
    const answer = answers.get(key) ?? resolve(name);
    answers.set(key, answer);
    return answer;
  };
}
