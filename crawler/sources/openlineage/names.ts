// https://openlineage.io/docs/spec/naming
import { BIGQUERY, EVENTS_DATASET, spellingsOf, systemOf, type TableRef } from "#catalog/model/names.ts";
import { splitName } from "#catalog/model/split-name.ts";
import type { Dataset, DatasetName } from "./schema.ts";

const FILE_STORES = /^(file|gs|s3[an]?|hdfs|abfss?|wasbs?|dbfs|s?ftp|https?)(:|$)/;

const isPath = ({ namespace, name }: DatasetName) => FILE_STORES.test(namespace) || name.startsWith("/");

/** A file has no dataset, and is known by its whole address. */
export function tableOf(dataset: DatasetName): TableRef {
  // A connection string or a signed address may carry a secret.
  const namespace = dataset.namespace.replace(/\/\/[^/@:]*:[^/]*@/, "//").replace(/[?;].*/s, "");
  if (isPath(dataset)) {
    const store = namespace.includes(":") ? namespace.replace(/\/$/, "") : `${namespace}:`;
    const path = dataset.name.replace(/^\//, "").replace(/\?.*=.*/s, "");
    return { namespace, project: "", dataset: "", table: `${store}/${path}` };
  }
  // The own name of a topic or collection may hold dots.
  if (systemOf(namespace) === "kafka")
    return { namespace, project: "", dataset: EVENTS_DATASET, table: dataset.name };
  if (systemOf(namespace) === "mongodb" && dataset.name.includes(".")) {
    const [database = "", ...collection] = dataset.name.split(".");
    return { namespace, project: "", dataset: database, table: collection.join(".") };
  }
  if (namespace !== BIGQUERY) return splitName(namespace, dataset.name);
  const withoutPartition = dataset.name.replace(/\$\w+$/, "");
  const spellings = spellingsOf(withoutPartition).filter((name) => !name.includes("`"));
  // Only `project:dataset.table` has too few dots as it stands.
  return splitName(namespace, spellings.find((name) => name.split(".").length > 2) ?? withoutPartition);
}

/** Spark names a table by the folder that holds its files, and gives the table as a symlink. */
export function linkedTableOf(dataset: Dataset): TableRef {
  const link = dataset.facets?.symlinks?.identifiers.find(({ type }) => type?.toUpperCase() === "TABLE");
  return tableOf(link && isPath(dataset) ? link : dataset);
}
