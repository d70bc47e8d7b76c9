import type { SqlExplainer } from "#catalog/lineage";
import type { TableName } from "../sql/analysis.ts";
import { explainSql } from "../sql/explain.ts";
import { lookupsIn } from "./schemas.ts";

/** The defaults under which a job ran are not stored, so a short name is looked for among its parents. */
export const explainDerivation: SqlExplainer = (catalog, { sql, target, parents }) => {
  const lookups = lookupsIn(catalog, target.namespace);
  if (!lookups.dialect) return undefined;
  const parentNamed = ({ dataset, table }: TableName) =>
    parents.find((parent) => parent.table === table && (dataset === "" || parent.dataset === dataset));
  return explainSql(sql, target.table, {
    ...lookups,
    columnsOf: (name) => lookups.columnsOf(name) ?? lookups.columnsOf(parentNamed(name) ?? name),
    defaultProject: target.project,
    resultColumns: lookups.columnsOf(target),
  });
};
