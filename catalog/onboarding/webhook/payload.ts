import { fullName, type TableRef } from "#catalog/model/names.ts";
import { definitionPath } from "#catalog/model/paths.ts";
import { schemeOf } from "#catalog/model/systems.ts";
import type { Catalog } from "#catalog/store";
import { dbtModel } from "../dbt-model.ts";
import {
  type Definition,
  type DefinitionVersion,
  definitionById,
  endsOf,
  refOf,
  takenFields,
  versionOf,
} from "../store.ts";
import type { WebhookCall } from "./calls.ts";

const named = (ref: TableRef) => ({ name: fullName(ref), ...ref });

/** The whole definition at the call's version, so that a receiver needs no earlier call. */
export function definitionPayloadOf(catalog: Catalog, call: WebhookCall, portalUrl: string) {
  const definition = definitionById(catalog, call.definitionId) as Definition;
  const version = versionOf(catalog, definition.id, call.version) as DefinitionVersion;
  const { source } = endsOf(catalog, definition);
  const { owner, description, destination, rawTable } = version.content;
  const taken = takenFields(version);
  return {
    type: `definition.${call.event}`,
    timestamp: new Date(call.at).toISOString(),
    definition: {
      id: definition.id,
      version: call.version,
      url: new URL(`.${definitionPath(definition.id)}`, portalUrl).href,
      author: call.event === "retired" ? definition.retirement?.by : version.author,
      owner,
      description,
      source: {
        ...named(refOf(source)),
        system: schemeOf(source.namespace),
        kind: source.kind,
        primaryKey: version.baseline.primaryKey,
        fields: [...new Set(taken.map(({ field }) => field.path))],
      },
      rawTable: named(rawTable),
      destination: named(destination),
      columns: taken.map(({ column, field }) => ({
        ...column,
        sourceType: field.type,
        arrivesAs: field.arrivesAs,
      })),
      dbt: dbtModel(version),
    },
  };
}
