import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { audienceOf, matchAssets, resolveAsset, shownText } from "#catalog/access";
import {
  definitionNamed,
  deprecationFor,
  domainNamed,
  readColumns,
  readProfile,
  readProfiles,
  requireFitReplacement,
  resolveOwner,
} from "#catalog/inventory";
import type { Asset, AssetProfile, ColumnProfile } from "#catalog/model/asset.ts";
import { amendmentKey, type changesInput } from "#catalog/model/changes.ts";
import { columnFinder, findColumn } from "#catalog/model/column-names.ts";
import { type Deprecation, distinct, LONGEST_LIST, type Lookups } from "#catalog/model/fields/field.ts";
import { type Field, type Fields, fieldNamed, fieldsWith, textsOf } from "#catalog/model/fields/registry.ts";
import {
  assetById,
  type Catalog,
  deprecationOf,
  type Edit,
  sourceColumns,
  sourceDescription,
  storedValue,
  type Target,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { dayOf } from "#catalog/util/time.ts";

export function lookupsFor(catalog: Catalog, assetId: number): Lookups {
  return {
    ownerName: (typed) => resolveOwner(catalog, typed).name,
    deprecation: (stored) => deprecationFor(catalog, stored) as Deprecation,
    domainName: (stored) => domainNamed(catalog, stored).name,
    domainToStore(typed) {
      const asset = assetById(catalog, assetId);
      if (asset && asset.kind !== "dataset") {
        const advice = `Give it to ${asset.dataset}, and ${asset.shortName} follows.`;
        throw new HeliosError("invalid", `A domain holds whole datasets. ${advice}`);
      }
      return definitionNamed(catalog, typed)?.key ?? typed;
    },
    shown: (text) => shownText(audienceOf(catalog), text),
    replacementId(name) {
      const visible = audienceOf(catalog);
      if (matchAssets(visible, name).length === 0) {
        throw new HeliosError("invalid", "Nothing in the catalog has the replacement's name.");
      }
      const { id } = resolveAsset(visible, name);
      const isNew = id !== storedValue(catalog, deprecationOf(assetId))?.value?.replacementId;
      if (isNew) requireFitReplacement({ id: assetId }, readProfile(visible, id));
      return id;
    },
  };
}

/** Turns what a person entered into the value to store. `described` is what the source says of the asset or column. */
export function editOf<F extends Field>(
  catalog: Catalog,
  target: Target<F>,
  input: z.output<Fields[F]["input"]> | null,
  described?: string | null,
): Edit<F> {
  const field = fieldNamed(target.field);
  const sourceText = field.overridesSource ? described : undefined;
  const stored = () => storedValue(catalog, target)?.value ?? null;
  const value =
    input === null
      ? null
      : field.toStore(input, { ...lookupsFor(catalog, target.assetId), stored, sourceText });
  return { ...target, value: value as Edit<F>["value"], sourceText };
}

/** Undefined if the list is unchanged, so that values from a source or a dataset are not frozen into an edit. */
function listAfter(shown: string[], field: Field, changes: Record<string, unknown>): string[] | undefined {
  const keys = [field, amendmentKey("add", field), amendmentKey("remove", field)];
  const [whole, added = [], removed = []] = keys.map((key) => changes[key] as string[] | undefined);
  if (whole === undefined && added.length + removed.length === 0) return undefined;
  const gone = new Set(removed.map((item) => item.toLowerCase()));
  const kept = (whole === undefined ? shown : (whole ?? [])).filter((item) => !gone.has(item.toLowerCase()));
  const items = distinct([...kept, ...added]) ?? [];
  if (items.length > LONGEST_LIST)
    throw new HeliosError("invalid", `A list holds at most ${LONGEST_LIST} items.`);
  return whole === undefined && isDeepStrictEqual(items, shown) ? undefined : items;
}

/** What a list would hold if its edit were withdrawn. */
function uneditedList(catalog: Catalog, { assetId, column, field }: Target): string[] {
  const [unedited = {}] = column
    ? columnFinder(sourceColumns(catalog, assetId))(column)
    : readProfiles(catalog, [assetId], { unedited: true });
  return textsOf(unedited, field);
}

/** Taking the last items off a list withdraws its edit, unless the source or the dataset would bring them back. */
function wouldReturn(catalog: Catalog, target: Target, removed: string[]): boolean {
  const gone = new Set(removed.map((item) => item.toLowerCase()));
  return uneditedList(catalog, target).some((item) => gone.has(item.toLowerCase()));
}

/** A date that has passed since it was given may stay, and an import may bring old ones. */
function requireNoPastDate(catalog: Catalog, assetId: number, date: string | null | undefined): void {
  if (!date || date >= dayOf(catalog.now())) return;
  if (date === storedValue(catalog, deprecationOf(assetId))?.value?.date) return;
  throw new HeliosError("invalid", `${date} has passed. Give the day from which it may be removed, or none.`);
}

/** Withdrawing what only a label says would change nothing, and yet look saved. */
export function requireNoLabelLifted(
  catalog: Catalog,
  assetId: number,
  { certified, deprecation }: Omit<Parsed, "columns">,
) {
  const isUncertifying = certified === false || certified === null;
  if (!isUncertifying && deprecation !== null) return;
  const shown = readProfile(catalog, assetId);
  const refuse = (what: string) =>
    new HeliosError("invalid", `A label ${what} ${shown.shortName}. Remove that in the warehouse.`);
  if (isUncertifying && shown.certifiedByLabel) throw refuse("certifies");
  if (deprecation === null && shown.deprecation?.from === "label") throw refuse("deprecates");
}

type Parsed = z.output<typeof changesInput>;

export function editsOf(catalog: Catalog, asset: Asset, { columns = [], ...own }: Parsed): Edit[] {
  requireNoPastDate(catalog, asset.id, own.deprecation?.date);
  if (own.title && asset.kind !== "dashboard")
    throw new HeliosError("invalid", `${asset.name} is not a dashboard, so its title comes from its source.`);
  requireNoLabelLifted(catalog, asset.id, own);
  const fields = fieldsWith({});
  const editsAt = (
    column: string,
    shown: AssetProfile | ColumnProfile,
    changes: typeof own,
    described?: string | null,
  ) =>
    fields.flatMap((field) => {
      const given = changes[field];
      const input =
        fieldNamed(field).kind === "list" ? listAfter(textsOf(shown, field), field, changes) : given;
      if (input === undefined) return [];
      const target = { assetId: asset.id, column, field };
      const edit = editOf(catalog, target, input, described);
      const isAmendment = given === undefined;
      const staysEmpty = isAmendment && !edit.value && wouldReturn(catalog, target, textsOf(shown, field));
      return { ...edit, value: staysEmpty ? [] : edit.value, isAmendment };
    });

  const find = columnFinder(columns.length > 0 ? readColumns(catalog, asset.id) : []);
  return [
    ...editsAt("", readProfile(catalog, asset.id), own, sourceDescription(catalog, asset.id)),
    ...columns.flatMap((changes) => {
      const column = findColumn(asset, find, changes.path);
      return editsAt(
        column.path,
        column,
        changes,
        column.override ? column.override.sourceText : column.description,
      );
    }),
  ];
}
