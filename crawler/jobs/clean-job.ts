// Prepares a job for export: removes its literals and comments, and keeps as much evidence of its reads as possible.
import { LRUCache } from "lru-cache";
import type { Job } from "#catalog/model/jobs.ts";
import { type DatasetRef, fullName, type TableRef } from "#catalog/model/names.ts";
import type { UsageSettings } from "#catalog/model/settings/usage.ts";
import { analyseSql } from "../sql/analyse.ts";
import type { SqlAnalysis, TableName } from "../sql/analysis.ts";
import { redactSql } from "../sql/redact.ts";
import { sqlWithLiterals } from "./kept-literals.ts";
import { refOf } from "./known-tables.ts";
import { cleanLabels } from "./readers.ts";

const CHARACTERS_IN_MEMORY = 2_000_000;

const tablesOf = ({ reads, writes }: SqlAnalysis) => JSON.stringify([reads, writes]);

/** The cleaned text is absent if it would name other tables, as that of an EXECUTE IMMEDIATE does. */
function clean(text: string): { sql?: string; named: TableName[] } {
  const analysis = analyseSql(text, { lineageOnly: true });
  const sql = analysis.errors.length === 0 ? redactSql(text) : undefined;
  const isAlike =
    sql !== undefined && tablesOf(analyseSql(sql, { lineageOnly: true })) === tablesOf(analysis);
  return { sql: isAlike ? sql : undefined, named: analysis.reads };
}

/** If the SQL cannot be kept, the tables that it names in `datasets` are added to those that the log lists. */
export function jobCleaner(datasets: DatasetRef[], settings: UsageSettings): (job: Job) => Job {
  const places = new Set(datasets.map(fullName));
  const texts = new LRUCache<string, ReturnType<typeof clean>>({
    maxSize: CHARACTERS_IN_MEMORY,
    sizeCalculation: (_, text) => text.length + 100,
    memoMethod: clean,
  });
  const projects = [...new Set(datasets.map(({ project }) => project))];
  const meaningsOf = (name: TableName): TableRef[] =>
    (name.project ? [name.project] : projects)
      .filter((project) => places.has(fullName({ project, dataset: name.dataset })))
      .map((project) => refOf({ ...name, project }));

  return (job) => {
    const labels = cleanLabels(job, settings);
    if (job.sql === undefined) return { ...job, labels };
    const { sql: redacted, named } = texts.memo(job.sql);
    const sql = sqlWithLiterals(job, settings) ?? redacted;
    // In a text that did not run, a stray quote may have turned a literal into names.
    if (sql !== undefined && job.outcome !== "failed") return { ...job, labels, sql };
    const reads = new Map([...job.reads, ...named.flatMap(meaningsOf)].map((ref) => [fullName(ref), ref]));
    return { ...job, labels, sql: undefined, reads: [...reads.values()] };
  };
}
