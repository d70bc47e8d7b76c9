import { columnsOf } from "./large-warehouse.ts";

const FACETS = ["kind", "project", "dataset", "layer", "owner", "tag"];
const DOCUMENTS_PER_BULK = 2_000;

const text = { type: "text", analyzer: "names" };

/** One shard, merged into one segment, with prefixes indexed: OpenSearch at its quickest. */
const INDEX = {
  settings: {
    number_of_shards: 1,
    number_of_replicas: 0,
    refresh_interval: -1,
    analysis: {
      analyzer: {
        names: {
          tokenizer: "whitespace",
          filter: ["word_delimiter", "lowercase", "asciifolding", "stop", "porter_stem"],
        },
      },
    },
  },
  mappings: {
    _source: { includes: ["name", "kind"] },
    properties: {
      name: { type: "keyword" },
      table: { ...text, index_prefixes: { min_chars: 1, max_chars: 8 } },
      schema: text,
      description: text,
      columns: text,
      columnDescriptions: text,
      ...Object.fromEntries(FACETS.map((field) => [field, { type: "keyword", eager_global_ordinals: true }])),
    },
  },
};

export function documentOf({ tableReference: { projectId, datasetId, tableId }, description, schema }) {
  const columns = columnsOf(schema?.fields ?? []);
  return {
    name: `${projectId}.${datasetId}.${tableId}`,
    table: tableId,
    schema: datasetId,
    description,
    columns: columns.map(({ path }) => path),
    columnDescriptions: [...new Set(columns.flatMap((column) => column.description ?? []))],
    kind: "table",
    project: projectId,
    dataset: `${projectId}.${datasetId}`,
    layer: datasetId.split("_")[0],
  };
}

/** Loads the tables, and returns a search with a true total and facets. It is spared typos and highlights. */
export async function fillOpenSearch(url, tables, index = "tables") {
  async function call(method, path, body = undefined) {
    const headers = { "content-type": "application/json" };
    const answer = await (await fetch(`${url}/${index}${path}`, { method, headers, body })).json();
    if (answer.error || answer.errors) throw new Error(JSON.stringify(answer).slice(0, 500));
    return answer;
  }

  await call("PUT", "", JSON.stringify(INDEX));
  let lines = [];
  for (const table of tables) {
    if (lines.length === DOCUMENTS_PER_BULK) {
      await call("POST", "/_bulk", lines.join(""));
      lines = [];
    }
    lines.push(`{"index":{}}\n${JSON.stringify(documentOf(table))}\n`);
  }
  await call("POST", "/_bulk", lines.join(""));
  await call("POST", "/_refresh");
  await call("POST", "/_forcemerge?max_num_segments=1");
  await call("POST", "/_refresh");

  const fields = ["table^5", "schema^3", "description^3", "columns^2", "columnDescriptions"];
  const aggs = Object.fromEntries(FACETS.map((field) => [field, { terms: { field, size: 30 } }]));
  return async (query) => {
    const lastWord = query
      .toLowerCase()
      .split(/[^a-z0-9]/)
      .at(-1);
    const should = [
      { multi_match: { query, fields } },
      ...(lastWord ? [{ prefix: { table: lastWord } }] : []),
    ];
    const body = { size: 20, track_total_hits: true, query: { bool: { should } }, aggs };
    const { hits } = await call("POST", "/_search", JSON.stringify(body));
    return { total: hits.total.value, names: hits.hits.map(({ _source }) => _source.name) };
  };
}
