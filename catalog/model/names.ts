/** From the right, as only a project's id may hold dots. Parts that the name lacks are empty. */
export function splitName(namespace: string, name: string): TableRef {
  const parts = name.split(".");
  const [table = "", dataset = ""] = [parts.pop(), parts.pop()];
  return { namespace, project: parts.join("."), dataset, table };
}

export const isGoogleServiceAccount = (account: string): boolean => account.endsWith(".gserviceaccount.com");
export const BIGQUERY = "bigquery";

const SYSTEMS = [BIGQUERY, "postgres", "mysql", "mongodb", "kafka"] as const;
export type System = (typeof SYSTEMS)[number];

export function systemOf(namespace: string): System | undefined {
  const [scheme] = namespace.split(":");
  return SYSTEMS.find((system) => system === scheme);
}

/** An application's database or event stream, to which BigQuery's habits and bills do not apply. */
export const isUpstream = (namespace: string): boolean => (systemOf(namespace) ?? BIGQUERY) !== BIGQUERY;

const UPSTREAM_TITLES: Partial<Record<System, string>> = {
  postgres: "PostgreSQL",
  mysql: "MySQL",
  mongodb: "MongoDB",
  kafka: "Kafka",
};

/** Undefined for the warehouse, which goes without saying. */
export const upstreamTitleOf = (namespace: string): string | undefined =>
  UPSTREAM_TITLES[systemOf(namespace) ?? BIGQUERY];

/** There a dot in a column's path is part of its name. */
export const hasFlatColumns = (namespace: string): boolean =>
  ["postgres", "mysql"].includes(systemOf(namespace) ?? "");

/** Kafka has no level above its topics, so all of a cluster's events are in this one dataset. */
export const EVENTS_DATASET = "events";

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

/** `mysql://db.example.com:3306/shop.orders` */
export const qualifiedName = (namespace: string, name: string): string => `${namespace}/${name}`;

/** Undoes the ways in which people paste a name: quotes, a closing semicolon, `project:dataset.table`. */
export function spellingsOf(pasted: string): string[] {
  const bare = pasted.trim().replace(/[`"]/g, "").replace(/;$/, "");
  const dotted = bare.replace(/^\[(.*)\]$/, "$1").replace(/:(?=[^:]*$)/, ".");
  return [...new Set([pasted, bare, dotted])];
}
