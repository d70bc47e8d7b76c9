// Corrects the layers that are guessed from datasets' names, by how data flows between the datasets.
import { eq } from "drizzle-orm";
import { USUAL_LAYERS } from "#catalog/model/settings/layers.ts";
import { areLayersGuessed, type Catalog, findLayer, markTablesChanged } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { matchesAny } from "#catalog/util/patterns.ts";
import { datasetFlows, datasetLayers } from "#db/schema/lineage.ts";
import { writeInBatches } from "#db/write.ts";

interface Dataset {
  id: number;
  name: string;
  viewShare: number;
}

/** Counts of edges from and to other datasets. */
interface Shape {
  inflow: number;
  outflow: number;
  fromRaw: number;
  fromModels: number;
  toModels: number;
  viewShare: number;
}

const MOSTLY = 0.8;

const NAME_TESTS = USUAL_LAYERS.map(({ name, datasets }) => ({
  name,
  // As in dbt's `analytics_stg_shop`.
  fits: matchesAny(name === "staging" ? [...datasets, "*_stg_*"] : datasets, { ignoreCase: true }),
  starts: matchesAny(
    datasets.filter((pattern) => !pattern.startsWith("*")),
    { ignoreCase: true },
  ),
}));

/** The layers that a name could mean, that of its first word first. */
const layersNamed = (dataset: string) =>
  NAME_TESTS.filter(({ fits }) => fits(dataset))
    .sort((a, b) => Number(b.starts(dataset)) - Number(a.starts(dataset)))
    .map(({ name }) => name);

function layerByShape({ inflow, outflow, fromRaw, viewShare }: Shape): string | undefined {
  if (inflow === 0) return outflow > 0 ? "raw" : undefined;
  if (outflow === 0) return "mart";
  if (viewShare < MOSTLY) return "core";
  return fromRaw >= inflow * MOSTLY ? "staging" : "mart";
}

/** That nothing is known to fill a dataset proves little, so a name yields only to edges that contradict it. */
function layerFor(named: string[], shape: Shape, seesWrites: boolean): string | undefined {
  const [first] = named;
  const byShape = layerByShape(shape);
  const isOrigin = byShape === "raw" && shape.toModels > 0;
  if (named.includes("sandbox")) return "sandbox";
  if (byShape && named.includes(byShape)) return byShape;
  if (!first) return byShape !== "raw" || isOrigin || seesWrites ? byShape : undefined;
  if (first === "raw" && shape.fromModels > shape.outflow) return byShape;
  return first === "mart" && isOrigin && seesWrites ? "raw" : first;
}

const DATASETS = `select id, dataset as name, (
    select avg(kind = 'view') from assets as held
    where held.dataset_id = assets.id and kind in ('table', 'family', 'view') and status <> 'missing') as viewShare
  from assets where kind = 'dataset'`;

function correctedLayers(catalog: Catalog): Map<number, string> {
  const { db } = catalog;
  // One that holds only dashboards or routines has no share, and is no layer.
  const datasets = db.$prepare<[], Dataset>(`select * from (${DATASETS}) where viewShare is not null`).all();
  const named = new Map(datasets.map(({ id, name }) => [id, layersNamed(name)]));
  const counts = (id: number) => named.has(id) && !named.get(id)?.includes("sandbox");
  const flows = db
    .select({ from: datasetFlows.fromDatasetId, to: datasetFlows.toDatasetId, edges: datasetFlows.edgeCount })
    .from(datasetFlows)
    .all()
    .filter(({ from, to }) => from !== to && counts(from) && counts(to));
  const parents = groupBy(flows.map(({ from, to, edges }) => [to, { other: from, edges }]));
  const children = groupBy(flows.map(({ from, to, edges }) => [from, { other: to, edges }]));
  const seesWrites = db.$prepare("select 1 from usage_coverage where log = 'jobs'").get() !== undefined;

  const corrected = new Map<number, string>();
  for (const { id, name, viewShare } of datasets) {
    const edges = (side: typeof parents, ...layers: string[]) =>
      (side.get(id) ?? [])
        .filter(({ other }) => layers.length === 0 || layers.includes(named.get(other)?.[0] ?? ""))
        .reduce((sum, flow) => sum + flow.edges, 0);
    const shape = {
      inflow: edges(parents),
      outflow: edges(children),
      fromRaw: edges(parents, "raw"),
      fromModels: edges(parents, "core", "mart"),
      toModels: edges(children, "staging", "core"),
      viewShare,
    };
    const layer = layerFor(named.get(id) ?? [], shape, seesWrites);
    if (layer && layer !== findLayer(catalog, { dataset: name })?.name) corrected.set(id, layer);
  }
  return corrected;
}

/** Call once the flows between datasets are counted. */
export async function correctLayers(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const wanted = areLayersGuessed(catalog) ? correctedLayers(catalog) : new Map<number, string>();
  const stored = new Map(db.select().from(datasetLayers).values() as [number, string][]);
  const changed = [...new Set([...wanted.keys(), ...stored.keys()])].filter(
    (id) => wanted.get(id) !== stored.get(id),
  );
  await writeInBatches(db, changed, (datasetId) => {
    const layer = wanted.get(datasetId);
    db.delete(datasetLayers).where(eq(datasetLayers.datasetId, datasetId)).run();
    if (layer) db.insert(datasetLayers).values({ datasetId, layer }).run();
    markTablesChanged(catalog, datasetId);
  });
}
