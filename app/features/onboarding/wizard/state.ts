// What has been typed into the wizard, and the request that it makes.
import type { SerializeFrom } from "@remix-run/node";
import { type MappedColumn, mappingFaults, suggestMapping } from "#catalog/model/onboarding/mapping.ts";
import { INSTANTS } from "#catalog/model/onboarding/warehouse-types.ts";
import type { Draft as ServerDraft } from "#catalog/onboarding";
import { groupBy } from "#catalog/util/group-by.ts";

export type Draft = SerializeFrom<ServerDraft>;

export interface Row {
  field: Draft["fields"][number];
  /** Kept while the field is omitted, so that taking it again loses nothing. */
  column: MappedColumn;
  isTaken: boolean;
}

export interface WizardState
  extends Omit<Draft["content"], "columns">,
    Pick<Draft, "destination" | "rawTable"> {
  rows: Row[];
  note: string;
}

export interface StepProps {
  draft: Draft;
  plan: WizardState;
  change(part: Partial<WizardState>): void;
}

export function wizardStateFrom({
  fields,
  destination,
  rawTable,
  content: { columns, ...content },
}: Draft): WizardState {
  const takers = groupBy(columns.map((column) => [column.source, column]));
  const suggested = suggestMapping(fields);
  const rows = fields.flatMap(
    (field, index) =>
      takers.get(field.path)?.map((column) => ({ field, column, isTaken: true })) ?? {
        field,
        column: suggested[index] as MappedColumn,
        isTaken: false,
      },
  );
  return { ...content, destination, rawTable, rows, note: "" };
}

export function faultsIn({ fields }: Draft, rows: Row[]): Map<Row, string> {
  const taken = rows.filter(({ isTaken }) => isTaken);
  const faults = mappingFaults(
    fields,
    taken.map(({ column }) => column),
  );
  return new Map(faults.map(({ index, message }) => [taken[index] as Row, message]));
}

/** The columns whose newest value means the same on both sides. */
export const comparableTimes = (rows: Row[]): string[] =>
  rows
    .filter(
      ({ isTaken, field, column }) =>
        isTaken && !column.reformat && column.type === field.arrivesAs && INSTANTS.includes(column.type),
    )
    .map(({ column }) => column.name);

export function requestFor(
  { source, existing }: Draft,
  { rows, destination, rawTable, note, ...rest }: WizardState,
) {
  const columns = rows.filter(({ isTaken }) => isTaken).map(({ column }) => column);
  const timestampColumn = comparableTimes(rows).find((name) => name === rest.compare.timestampColumn) ?? null;
  const content = { ...rest, columns, compare: { ...rest.compare, timestampColumn } };
  return existing
    ? { path: `/definitions/${existing.id}/versions`, body: { ...content, note, seen: existing.version } }
    : { path: "/definitions", body: { ...content, source: source.name, destination, rawTable } };
}
