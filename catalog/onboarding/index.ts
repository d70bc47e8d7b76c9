// Definitions that bring an application's tables into the warehouse.

export { dbtModel } from "./dbt-model.ts";
export { type Draft, draftDefinition, draftVersion, listUpstream } from "./draft.ts";
export { eventSchemaInput, previewEventSchema } from "./event-proposal.ts";
export { breaking, type SchemaChange, sentenceOf } from "./evolution/change.ts";
export { crawledChanges } from "./evolution/source-changes.ts";
export { compareWithWarehouse, type Measured, storeMeasure, whyUncrawled } from "./gaps.ts";
export { definitionInput, retirementInput, versionInput } from "./input.ts";
export { arrived, refreshDefinitionLineage } from "./lineage.ts";
export type { Compatibility } from "./proposal.ts";
export {
  type DefinitionDetail,
  type DefinitionState,
  type DefinitionSummary,
  definitionFilter,
  definitionsOfAsset,
  describeDefinition,
  listDefinitions,
  listVersions,
} from "./read.ts";
export { retireDefinition } from "./retire.ts";
export { activeDefinitions, type Definition, definitionById, endsOf, refOf, sourceOfAsset } from "./store.ts";
export { addDefinition, addVersion, previewDefinition, previewVersion } from "./submit.ts";
export { callAgain, callIn, latestCall } from "./webhook/calls.ts";
export { definitionPayloadOf } from "./webhook/payload.ts";
