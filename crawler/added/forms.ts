import { z } from "zod";
import type { SettingMeta, SourceType } from "#catalog/model/source.ts";
import type { SettingField, SourceForm } from "#catalog/sources";
import { fullSweepHours } from "../configured-source.ts";
import { sourceTypes } from "../sources/registry.ts";

type Schema = z.core.JSONSchema.JSONSchema & Partial<SettingMeta>;

const KINDS: Record<string, SettingField["kind"]> = {
  integer: "number",
  number: "number",
  boolean: "boolean",
  array: "list",
  object: "map",
};

let forms: SourceForm[] | undefined;

export function sourceForms(): SourceForm[] {
  forms ??= sourceTypes.map(formOf);
  return forms;
}

function formOf({ type, title, summary, upstream, settings }: SourceType): SourceForm {
  const schema = z.toJSONSchema(z.object({ ...settings, fullSweepHours }), { io: "input" });
  return { type, title, summary, upstream: upstream ?? false, fields: fieldsOf(schema as Schema) };
}

function fieldsOf(group: Schema, prefix = ""): SettingField[] {
  return Object.entries(group.properties ?? {}).flatMap(([name, property]): SettingField[] => {
    const schema: Schema = { advanced: group.advanced, ...(property as Schema) };
    const key = prefix + name;
    if (schema.properties) return fieldsOf(schema, `${key}.`);
    const { title = key, description = "", secret, path, advanced, listable } = schema;
    const choices = schema.enum?.map(String);
    const kind = secret || path ? "variable" : choices ? "choice" : (KINDS[String(schema.type)] ?? "text");
    const required = group.required?.includes(name) ?? false;
    return [
      {
        key,
        title,
        description,
        kind,
        required,
        default: schema.default,
        choices,
        secret,
        path,
        advanced,
        listable,
      },
    ];
  });
}
