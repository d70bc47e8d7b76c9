import { remembered } from "#catalog/access";
import { type DatasetSummary, listDatasets } from "./browse.ts";

const DATASETS_SHOWN = 40;

const sum = (datasets: DatasetSummary[], field: "assetCount" | "sizeBytes") =>
  datasets.reduce((total, dataset) => total + dataset[field], 0);

/** The size of the catalog, and each layer's largest datasets. Datasets in no layer come last, under `null`. */
export const readOverview = remembered("overview", (catalog) => {
  const datasets = listDatasets(catalog).toSorted((a, b) => b.assetCount - a.assetCount);
  const perLayer = Math.ceil(DATASETS_SHOWN / new Set(datasets.map(({ layer }) => layer)).size);
  const layers = [...catalog.settings.layers, { name: null, description: undefined }]
    .map(({ name, description }) => {
      const members = datasets.filter(({ layer }) => layer === name);
      return {
        name,
        description,
        datasetCount: members.length,
        datasets: members.slice(0, perLayer),
      };
    })
    .filter(({ datasetCount }) => datasetCount > 0);
  return {
    datasetCount: datasets.length,
    assetCount: sum(datasets, "assetCount"),
    sizeBytes: sum(datasets, "sizeBytes"),
    layers,
  };
});
