// The notation for columns, one a line. A stored column:
//
//   email STRING! @contact -- Required (`!`), under a policy tag, with a description.
//   items STRUCT[] +2025-06-02 -- Repeated, and absent from shards before that day.
//   items.sku STRING
//
// A selected column. One that passes unchanged takes its type from where it comes from:
//
//   o.order_id
//   SUM(o.total) AS revenue :: NUMERIC -- With a description.
import { startOfDay } from "#catalog/util/time.ts";

export interface Field {
  name: string;
  type: string;
  mode?: "REQUIRED" | "REPEATED";
  description?: string;
  policyTag?: string;
  addedOn?: number;
  fields: Field[];
}

const STORED = /^([\w.]+) (\w+)(!|\[\])?(?: @(\w+))?(?: \+([\d-]+))?(?: -- (.+))?$/;
const SELECTED = /^(.+?)(?: AS (\w+))?(?: :: (\w+))?(?: @(\w+))?(?: -- (.+))?$/;
const MODES: Record<string, Field["mode"]> = { "!": "REQUIRED", "[]": "REPEATED" };

const linesOf = (text: string) => text.trim().split(/\s*\n\s*/);

export function fieldAt(fields: Field[], path: string[]): Field {
  const [name, ...rest] = path;
  const field = fields.find((candidate) => candidate.name === name);
  if (!field) throw new Error(`The demo names a column that does not exist: ${name}`);
  return rest.length > 0 ? fieldAt(field.fields, rest) : field;
}

export function parseColumns(text: string): Field[] {
  const fields: Field[] = [];
  for (const line of linesOf(text)) {
    const [, path, type, mode = "", policyTag, addedOn, description] = STORED.exec(line) ?? [];
    if (!path || !type) throw new Error(`The demo declares a malformed column: ${line}`);
    const parents = path.split(".");
    const name = parents.pop() ?? path;
    const siblings = parents.length > 0 ? fieldAt(fields, parents).fields : fields;
    siblings.push({
      name,
      type,
      mode: MODES[mode],
      description,
      policyTag,
      addedOn: addedOn ? startOfDay(addedOn) : undefined,
      fields: [],
    });
  }
  return fields;
}

export function parseSelect(text: string, find: (path: string[]) => Field): { sql: string; field: Field }[] {
  return linesOf(text).map((line) => {
    const [, expression = line, alias, type, policyTag, description] = SELECTED.exec(line) ?? [];
    const path = expression.split(".");
    const value = type ? { type, fields: [] } : bare(find(path));
    return {
      sql: alias ? `${expression} AS ${alias}` : expression,
      field: { ...value, name: alias ?? path.at(-1) ?? expression, description, policyTag },
    };
  });
}

/** What a query's result keeps of a column: no description, no policy tag and no NOT NULL. */
export function bare({ name, type, mode, fields }: Field): Field {
  return { name, type, mode: mode === "REPEATED" ? mode : undefined, fields: fields.map(bare) };
}

const TYPICAL_BYTES: Record<string, number> = { STRING: 22, JSON: 900, NUMERIC: 16, BOOL: 1, STRUCT: 0 };
const TYPICAL_REPEATS = 5;

export function rowBytes(fields: Field[]): number {
  return fields.reduce((sum, { type, mode, fields }) => {
    const one = (TYPICAL_BYTES[type] ?? 8) + rowBytes(fields);
    return sum + one * (mode === "REPEATED" ? TYPICAL_REPEATS : 1);
  }, 0);
}
