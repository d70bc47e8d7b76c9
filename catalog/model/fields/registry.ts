import type { CuratedField } from "./field.ts";
import { certified, deprecation, description, domain, owners, tags, title } from "./standard.ts";

/** Every curated field, by the name that is stored. A new one goes last: an export's fingerprints count on the order. */
export const FIELDS = {
  description,
  owners,
  tags,
  certified,
  deprecation,
  domain,
  title,
} satisfies Record<string, CuratedField>;

export type Fields = typeof FIELDS;
export type Field = keyof Fields;
export type FieldWith<Traits> = { [F in Field]: Fields[F] extends Traits ? F : never }[Field];

/** As they are stored. */
export type Values = { [F in Field]: NonNullable<ReturnType<Fields[F]["toStore"]>> };

export const fieldNamed = (name: Field): CuratedField => FIELDS[name];

export function fieldsWith<const Traits extends Partial<CuratedField>>(traits: Traits) {
  const fits = (name: Field) =>
    Object.entries(traits).every(([trait, value]) => fieldNamed(name)[trait as keyof CuratedField] === value);
  return (Object.keys(FIELDS) as Field[]).filter(fits) as FieldWith<Traits>[];
}

/** What readers see of a field in the profile of an asset or column, whether it was edited, crawled or inherited. */
export const textsOf = (profile: Partial<Record<Field, unknown>>, name: Field): string[] =>
  fieldNamed(name).textsOf(profile[name]);
