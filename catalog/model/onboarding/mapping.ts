// How a source's fields become a destination's columns. The browser checks with this as one types.

import type { Asset } from "../asset.ts";
import { isUpstream } from "../systems.ts";
import { REFORMATS, type ReformatName } from "./reformats.ts";
import { CASTS, type WarehouseType } from "./warehouse-types.ts";

export const canBeOnboarded = ({ namespace, kind }: Pick<Asset, "namespace" | "kind">): boolean =>
  isUpstream(namespace) && kind !== "dataset";

export interface SourceField {
  path: string;
  /** The source's own column, then the keys within it. */
  steps: string[];
  /** As the source spells it. */
  type: string;
  arrivesAs: WarehouseType;
  required: boolean;
  description: string;
}

/** A field that no column takes is omitted. The value is reformatted first, and then cast. */
export interface MappedColumn {
  source: string;
  name: string;
  type: WarehouseType;
  reformat?: ReformatName;
  pattern?: string;
}

interface MappingFault {
  /** Of the column in the list. */
  index: number;
  message: string;
}

const LONGEST_NAME = 300;
const RESERVED_PREFIX = /^_(table_|file_|partition|row_timestamp|_root__|colidentifier|change_)/i;

/** `orderID` and `Order Total` become `order_id` and `order_total`. */
export function snakeCase(name: string): string {
  return name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[^A-Za-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .toLowerCase();
}

/** Every field as it arrives, under a name that the warehouse accepts. */
export function suggestMapping(fields: SourceField[]): MappedColumn[] {
  const used = new Set<string>();
  return fields.map(({ path, arrivesAs }) => {
    const stem =
      snakeCase(path)
        .replace(/^(?=\d)/, "n")
        .slice(0, LONGEST_NAME - 10) || "column";
    let name = stem;
    for (let count = 2; used.has(name); count++) name = `${stem}_${count}`;
    used.add(name);
    return { source: path, name, type: arrivesAs };
  });
}

/** The type of the value that is cast. */
export const typeBeforeCast = (field: SourceField, { reformat }: Pick<MappedColumn, "reformat">) =>
  reformat ? REFORMATS[reformat].gives : field.arrivesAs;

function nameFault(name: string): string | undefined {
  if (!name) return "It needs a name.";
  if (!/^[A-Za-z_]\w*$/.test(name))
    return "A name holds only the letters a to z, digits and _, and does not begin with a digit.";
  if (name.length > LONGEST_NAME) return `A name has at most ${LONGEST_NAME} characters.`;
  return RESERVED_PREFIX.test(name) ? "BigQuery reserves names that begin like this." : undefined;
}

/** Why this field cannot give this column's value. */
export function valueFault(field: SourceField, column: MappedColumn): string | undefined {
  const reformat = column.reformat && REFORMATS[column.reformat];
  if (reformat && !reformat.takes.includes(field.arrivesAs))
    return `“${reformat.title}” takes ${reformat.takes.join(" or ")}, and this arrives as ${field.arrivesAs}.`;
  if (reformat?.examplePattern && !/%[A-Za-z]/.test(column.pattern ?? ""))
    return `It needs a pattern, such as ${reformat.examplePattern}.`;
  if (!reformat?.examplePattern && column.pattern) return "Only a reformat of times takes a pattern.";
  const from = typeBeforeCast(field, column);
  return CASTS[from].includes(column.type) ? undefined : `${from} cannot be cast to ${column.type}.`;
}

/** At most one for each column. */
export function mappingFaults(fields: SourceField[], columns: MappedColumn[]): MappingFault[] {
  const byPath = new Map(fields.map((field) => [field.path, field]));
  const names = new Set<string>();
  const arriving = new Map<string, string>();

  function faultOf(column: MappedColumn): string | undefined {
    const field = byPath.get(column.source);
    if (!field) return `The source has no field named ${column.source}.`;
    // BigQuery's column names ignore case.
    const [name, own = ""] = [column.name.toLowerCase(), field.steps[0]];
    if (name && names.has(name)) return `Another column is named ${column.name} already.`;
    names.add(name);
    const twin = arriving.get(own.toLowerCase()) ?? own;
    if (twin !== own) return `The warehouse cannot tell ${own} from ${twin}. Omit one of them.`;
    arriving.set(own.toLowerCase(), own);
    return nameFault(column.name) ?? valueFault(field, column);
  }
  return columns.flatMap((column, index) => {
    const message = faultOf(column);
    return message ? { index, message } : [];
  });
}
