import type { Parent } from "../../lineage/derivation.ts";
import { groupBy } from "../../model/group-by.ts";
import type { ColumnLink } from "../../model/lineage-event.ts";
import { fullName, type TableRef } from "../../model/names.ts";

const keyOf = (table: TableRef) => `${table.namespace} ${fullName(table)}`;

/** Says what each output of a job stands on. */
export function parentFinder(stated: TableRef[], links: ColumnLink[]): (output: TableRef) => Parent[] {
  const inputs = new Map(
    (stated.length > 0 ? stated : links.map(({ from }) => from)).map((it) => [keyOf(it), it]),
  );
  // Column lineage may spell an input in another case.
  const inAnyCase = new Map([...inputs.keys()].map((key) => [key.toLowerCase(), key]));
  const inputOf = ({ from }: ColumnLink) =>
    inputs.has(keyOf(from)) ? keyOf(from) : inAnyCase.get(keyOf(from).toLowerCase());
  const traced = new Set(links.map(inputOf));
  const byOutput = groupBy(links.map((link) => [keyOf(link.to), link]));

  return (output) => {
    const own = groupBy((byOutput.get(keyOf(output)) ?? []).map((link) => [inputOf(link), link]));
    // An input that is traced only to the job's other outputs is no parent of this one.
    return [...inputs]
      .filter(([key]) => own.size === 0 || own.has(key) || !traced.has(key))
      .map(([key, table]) => parentOf(table, own.get(key) ?? []));
  };
}

function parentOf(table: TableRef, links: ColumnLink[]): Parent {
  return {
    table,
    edges: links
      .filter(({ flow }) => flow !== "condition")
      .map(({ fromColumn, toColumn, flow }) => [
        fromColumn,
        toColumn,
        flow === "copied" || flow === "masked" ? flow : "computed",
      ]),
    conditions: links.filter(({ flow }) => flow === "condition").map(({ fromColumn }) => fromColumn),
    // A producer that does not say how columns are used leaves out those that only filter or join.
    complete: links.length > 0 && links.every(({ flow }) => flow !== "unstated"),
  };
}
