import { createHash } from "node:crypto";
import { NdjsonFile } from "#crawler/sources/bigquery-export/ndjson.ts";
import { notFound } from "./errors.ts";

export const hashOf = (value) => createHash("md5").update(JSON.stringify(value)).digest("hex");

/** `acme.shop.orders`, in which the project may be `example.com:acme`. */
export function referenceOf(name) {
  const [projectId, datasetId, tableId] = name.split(/\.(?![^:]*:)/);
  return { projectId, datasetId, tableId };
}

/** What the fake server holds: REST resources, which a test may change at any time. */
export class Warehouse {
  /** Project id → dataset id → `{resource, tables, routines}`, where the last two map ids to resources. */
  projects = new Map();

  /** Adds or replaces Dataset, Table and Routine resources. A table brings its dataset, in the US, if need be. */
  put(...resources) {
    for (const resource of resources) {
      const { projectId, datasetId, tableId, routineId } =
        resource.tableReference ?? resource.routineReference ?? resource.datasetReference;
      const datasets = this.addProject(projectId);
      if (!datasets.has(datasetId)) {
        const implied = { datasetReference: { projectId, datasetId }, location: "US" };
        datasets.set(datasetId, { resource: implied, tables: new Map(), routines: new Map() });
      }
      if (tableId) datasets.get(datasetId).tables.set(tableId, resource);
      else if (routineId) datasets.get(datasetId).routines.set(routineId, resource);
      else datasets.get(datasetId).resource = resource;
    }
    return this;
  }

  addProject(projectId) {
    if (!this.projects.has(projectId)) this.projects.set(projectId, new Map());
    return this.projects.get(projectId);
  }

  async loadExport(folder) {
    for (const name of ["datasets.ndjson", "tables.ndjson"]) {
      const file = new NdjsonFile(folder, name);
      for await (const resource of file.read((line) => line)) this.put(resource);
      if (file.problem) throw new Error(`${file.problem.subject}: ${file.problem.message}`);
    }
    return this;
  }

  /** Merges `changes` into a table's resource. */
  change(name, changes) {
    return this.put({ ...this.table(referenceOf(name)), ...changes });
  }

  /** Gives a dataset replicas in these other locations. */
  replicate(name, ...locations) {
    this.dataset(referenceOf(name)).replicas = locations;
  }

  /** Drops a table or a dataset. */
  drop(name) {
    const reference = referenceOf(name);
    if (reference.tableId) this.dataset(reference).tables.delete(reference.tableId);
    else this.project(reference).delete(reference.datasetId);
  }

  project({ projectId }) {
    const datasets = this.projects.get(projectId);
    if (!datasets) throw notFound(`Project ${projectId}`);
    return datasets;
  }

  dataset({ projectId, datasetId }) {
    const dataset = this.project({ projectId }).get(datasetId);
    if (!dataset) throw notFound(`Dataset ${projectId}:${datasetId}`);
    return dataset;
  }

  table({ projectId, datasetId, tableId }) {
    const table = this.dataset({ projectId, datasetId }).tables.get(tableId);
    if (!table) throw notFound(`Table ${projectId}:${datasetId}.${tableId}`);
    return table;
  }
}
