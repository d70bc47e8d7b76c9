/** From the right, as only a project's id may hold dots. Parts that the name lacks are empty. */
export function splitName(namespace: string, name: string): TableRef {
  const parts = name.split(".");
  const [table = "", dataset = ""] = [parts.pop(), parts.pop()];
  return { namespace, project: parts.join("."), dataset, table };
}

const NAME_PART = /(?:^|\.)(?:"((?:[^"]|"")*)"(?=\.|$)|`([^`]*)`(?=\.|$)|([^.]*))/g;

/** The parts of a name as SQL spells it. One in quotes may hold dots: `shop."Sales Dept"."a.b"`. */
export function sqlNameParts(name: string): { text: string; isQuoted: boolean }[] {
  return [...name.matchAll(NAME_PART)].map(([, doubled, backticked, plain]) => ({
    text: plain ?? backticked ?? doubled?.replaceAll('""', '"') ?? "",
    isQuoted: plain === undefined,
  }));
}

export function splitSqlName(namespace: string, name: string): TableRef {
  const parts = sqlNameParts(name).map(({ text }) => text);
  const [table = "", dataset = ""] = [parts.pop(), parts.pop()];
  return { namespace, project: parts.join("."), dataset, table };
}

export const isGoogleServiceAccount = (account: string): boolean => account.endsWith(".gserviceaccount.com");
export const BIGQUERY = "bigquery";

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

/**
 * A routine may share its name with a table of its dataset. The table then keeps the name, and the routine is
 * `orders()`.
 */
export const besideTable = (routine: string): string => `${routine}()`;

export const routineIdOf = (name: string): string => name.replace(/\(\)$/, "");

/** `mysql://db.example.com:3306/shop.orders` */
export const qualifiedName = (namespace: string, name: string): string => `${namespace}/${name}`;

/** Undoes the ways in which people paste a name: quotes, a closing semicolon, `project:dataset.table`. */
export function spellingsOf(pasted: string): string[] {
  const bare = pasted.trim().replace(/[`"]/g, "").replace(/;$/, "");
  const dotted = bare.replace(/^\[(.*)\]$/, "$1").replace(/:(?=[^:]*$)/, ".");
  return [...new Set([pasted, bare, dotted])];
}
