import { z } from "zod";

/** What a layer is for. The convention rules speak of these, whatever the layers are called. */
export const LAYER_ROLES = ["source", "staging", "core", "mart"] as const;
export type LayerRole = (typeof LAYER_ROLES)[number];

const patterns = z.array(z.string().min(1)).default([]);

export const layerSettings = z.strictObject({
  name: z.string().min(1),
  description: z.string().optional(),
  role: z.enum(LAYER_ROLES).optional().describe("For conventions, unless it has a preset layer's name."),
  datasets: patterns,
  tables: patterns,
  folders: patterns,
  names: patterns.describe("Patterns that its tables' names should follow."),
});

export type Layer = z.output<typeof layerSettings>;

const DESCRIPTIONS = {
  source: "Data as it arrives",
  staging: "Cleaned and renamed",
  core: "The shared model of the business",
  mart: "Ready for reports",
  none: "Personal and temporary work",
};

/** A layer whose datasets and top folders carry one of `words`. */
function layer(name: string, role: LayerRole | undefined, words: string[], more: Partial<Layer> = {}): Layer {
  const datasets = words.flatMap((word) => [word, `${word}_*`, `*_${word}`]);
  return {
    name,
    role,
    description: DESCRIPTIONS[role ?? "none"],
    datasets,
    tables: [],
    folders: words,
    names: [],
    ...more,
  };
}

const prefixed = (prefix: string, ...alsoAllowed: string[]) => ({
  tables: [`${prefix}_*`],
  names: [prefix, ...alsoAllowed].map((it) => `${it}_*`),
});
const sandbox = layer("sandbox", undefined, ["sandbox", "scratch", "tmp", "temp", "playground"]);

/** Recognises the names that most warehouses use. Lineage corrects these, and no others. */
export const USUAL_LAYERS = [
  layer("raw", "source", ["raw", "src", "source", "landing", "bronze", "external"]),
  layer("staging", "staging", ["staging", "stg", "silver"]),
  layer("core", "core", ["core", "dwh", "derived"]),
  layer("mart", "mart", ["mart", "marts", "gold", "reporting"]),
  sandbox,
];

/** Each in the order that data flows. */
const PRESETS = {
  "source-staging-modelling": [
    layer("source", "source", ["source", "sources", "src", "raw"], { tables: ["src_*"] }),
    layer("staging", "staging", ["staging", "stg"], prefixed("stg")),
    layer("modelling", "core", ["modelling", "modeling"]),
    sandbox,
  ],
  "bronze-silver-gold-interface": [
    layer("bronze", "source", ["bronze"]),
    layer("silver", "staging", ["silver"]),
    layer("gold", "core", ["gold"]),
    layer("interface", "mart", ["interface"]),
    sandbox,
  ],
  "staging-core-marts": [
    layer("raw", "source", ["raw", "source", "sources", "src", "landing"]),
    layer("staging", "staging", ["staging", "stg"], prefixed("stg", "base")),
    layer("core", "core", ["core", "intermediate"], { names: ["dim_*", "fct_*", "int_*"] }),
    layer("mart", "mart", ["mart", "marts"]),
    sandbox,
  ],
};

export const presetName = z.enum(Object.keys(PRESETS) as (keyof typeof PRESETS)[]);

/** The configured layers, or else the preset's. One that has a preset layer's name has its role too. */
export function chooseLayers(
  configured: Layer[] | undefined,
  preset: keyof typeof PRESETS | undefined,
): Layer[] {
  const standard = preset ? PRESETS[preset] : USUAL_LAYERS;
  return (
    configured?.map((layer) => ({
      role: standard.find(({ name }) => name === layer.name)?.role,
      ...layer,
    })) ?? standard
  );
}
