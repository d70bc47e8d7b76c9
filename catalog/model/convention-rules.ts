/** Each rule's usual severity, what it asks, and what to do when it is broken. */
export const RULES = {
  "source-read-outside-staging": [
    "error",
    "Only staging reads sources",
    "Read the source's staging model instead, or add one.",
  ],
  "staging-one-to-one": [
    "warning",
    "Each source has one staging model",
    "Give each source one staging model, and join them in core.",
  ],
  "staging-reads-other-layer": ["error", "Staging reads no other layer", "Move this logic to core."],
  "staging-read-outside-core": [
    "error",
    "Only core reads staging",
    "Bring the data into a core model, and read that.",
  ],
  "mart-without-core": [
    "warning",
    "Marts read core",
    "Build it from core models, so that it agrees with the other marts.",
  ],
  "mart-reads-mart": ["error", "No mart reads another", "Move what the two share into core."],
  "exposure-off-marts": [
    "warning",
    "Exposures hang on marts",
    "Give it a mart to read, so that the layers below can change.",
  ],
  "layer-name": [
    "warning",
    "Names follow the layer's pattern",
    "Rename it, or move it to the layer where it belongs.",
  ],
  "folder-depth": ["warning", "Folders do not nest deeply", "Move it up to a shallower folder."],
  "work-used-outside": [
    "error",
    "Work models stay in their folder",
    "Turn the work model into a proper one, or move its reader beside it.",
  ],
  "work-chain": [
    "warning",
    "Work models are not chained deeply",
    "Merge some steps, or turn one into a proper model.",
  ],
  "work-queried-by-hand": [
    "warning",
    "Work models are not queried much by hand",
    "People need this data: publish it as a proper model.",
  ],
  "source-freshness": ["warning", "Sources declare freshness", "Add a freshness limit to the source."],
  "source-partitioned": [
    "warning",
    "Large sources are partitioned",
    "Partition it by the column that says when a row arrived.",
  ],
  "staging-documented": [
    "warning",
    "Staging models and their columns are documented",
    "Describe them here once: the words then flow downstream.",
  ],
  untested: ["warning", "Staging and core are tested", "Add at least unique and not_null tests on its key."],
} as const;

export type RuleName = keyof typeof RULES;
export const RULE_NAMES = Object.keys(RULES) as RuleName[];
