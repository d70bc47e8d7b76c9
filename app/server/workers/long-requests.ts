// The requests whose work grows with the catalog, its lineage or its job log.

/** Routes' patterns, of pages and of the API alike. */
const LONG_READS = [
  /^\/assets\/:name\/(lineage|impact|usage|cleanup|quality|trouble)/,
  /^\/(lineage|cleanup|health|pipelines|alerts|drift|conventions|cost|sensitivity)\b/,
  /^\/(stewardship|owners\/|my-data)/,
  /^\/(curation|glossary)\/export$/,
];

const LONG_WRITES = [
  /^\/(curation|glossary)\/import$/,
  /^\/(cleanup|sensitivity)\/decisions\b/,
  /^\/cleanup\/reviews\b/,
  /^\/(owners\/:owner\/hand-over|suggested-owners|impact\/branch)$/,
];

export const isLongWrite = (method: string, pattern: string): boolean =>
  /^(post|delete)$/i.test(method) && LONG_WRITES.some((write) => write.test(pattern));

export const isLongRequest = (method: string, pattern: string): boolean =>
  isLongWrite(method, pattern) ||
  (/^(get|head)$/i.test(method) && LONG_READS.some((read) => read.test(pattern)));

const LONG_TOOLS = ["get_lineage", "get_impact", "get_usage"];

export const isLongToolCall = (message: { params?: { name?: unknown } } | undefined): boolean =>
  LONG_TOOLS.some((tool) => tool === message?.params?.name);
