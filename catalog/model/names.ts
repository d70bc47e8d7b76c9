export const BIGQUERY = "bigquery";

const SYSTEMS = [BIGQUERY, "postgres", "mysql", "mongodb", "kafka"] as const;
export type System = (typeof SYSTEMS)[number];

export function systemOf(namespace: string): System | undefined {
  const [scheme] = namespace.split(":");
  return SYSTEMS.find((system) => system === scheme);
}

/** The parts are kept apart because a project id may hold dots (`example.com:name`). */
export interface DatasetRef {
  /** As OpenLineage spells it: `bigquery`, `postgres://host:port`. */
  namespace: string;
  /** Empty in systems that have no level above the dataset. */
  project: string;
  dataset: string;
}

export interface TableRef extends DatasetRef {
  table: string;
}

export type Ref = DatasetRef & { table?: string };

export function fullName({ project, dataset, table }: Omit<Ref, "namespace">): string {
  return [project, dataset, table].filter(Boolean).join(".");
}

/** Undoes the ways in which people paste a name: backticks, a closing semicolon, `project:dataset.table`. */
export function spellingsOf(pasted: string): string[] {
  const bare = pasted.trim().replaceAll("`", "").replace(/;$/, "");
  const dotted = bare.replace(/^\[(.*)\]$/, "$1").replace(/:(?=[^:]*$)/, ".");
  return [...new Set([pasted, bare, dotted])];
}
