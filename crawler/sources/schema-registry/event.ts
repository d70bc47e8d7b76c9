import type { Column, TableFacts } from "#catalog/model/facts.ts";
import type { ReportReaders } from "#catalog/model/lineage-event.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { formatBytes, formatNumber } from "#catalog/util/format.ts";
import type { RegistryApi, SchemaVersion } from "./api.ts";
import { readAvro } from "./avro.ts";
import { type Document, readJsonSchema } from "./json-schema.ts";

export const eventColumns: ReportReaders["eventColumns"] = (format, text) => {
  try {
    const schema: unknown = JSON.parse(text);
    return (format === "avro" ? readAvro(schema, []) : readJsonSchema({ schema, references: new Map() }, []))
      .columns;
  } catch (error) {
    throw new HeliosError("invalid", `The schema cannot be read: ${messageOf(error)}`);
  }
};

const MAX_REFERENCES = 1_000;
const MAX_CHARACTERS = 8 * 2 ** 20;

/** An event in another format, such as Protobuf, has no schema here. */
export async function eventOf(
  api: RegistryApi,
  latest: SchemaVersion,
): Promise<{ facts: TableFacts; columns: Column[] }> {
  const { subject, version, schemaType } = latest;
  if (schemaType !== "AVRO" && schemaType !== "JSON") return { facts: { kind: "event" }, columns: [] };

  const { root, referenced } = await withReferences(api, latest);
  const { schema, description, columns } = readable(() =>
    schemaType === "AVRO"
      ? readAvro(
          root.schema,
          referenced.map(({ schema }) => schema),
        )
      : readJsonSchema(root, referenced),
  );
  const format = schemaType === "AVRO" ? "avro" : "json-schema";
  const compatibility = await api.compatibility(subject);
  const text = readable(() => JSON.stringify(schema));
  return {
    facts: { kind: "event", description, eventSchema: { format, text, subject, version, compatibility } },
    columns,
  };
}

/** `referenced` has each document after those that it refers to. */
async function withReferences(api: RegistryApi, latest: SchemaVersion) {
  const documents = new Map<string, Document>();
  const finished: Document[] = [];
  let characters = 0;

  async function follow({ subject, version, schema, references }: SchemaVersion): Promise<Document> {
    characters += schema.length;
    if (documents.size > MAX_REFERENCES || characters > MAX_CHARACTERS) {
      const limits = `${formatBytes(MAX_CHARACTERS)} or ${formatNumber(MAX_REFERENCES)} references`;
      throw new HeliosError("too-large", `Its schema has more than ${limits}.`);
    }
    const document: Document = { schema: readable(() => JSON.parse(schema)), references: new Map() };
    documents.set(`${version} ${subject}`, document);
    for (const reference of references ?? []) {
      const named = withinContextOf(subject, reference.subject);
      const target =
        documents.get(`${reference.version} ${named}`) ??
        (await follow({ ...(await api.version(named, reference.version)), subject: named }));
      document.references.set(reference.name, target);
    }
    finished.push(document);
    return document;
  }
  return { root: await follow(latest), referenced: finished.slice(0, -1) };
}

/** `money`, where `:.eu:orders` refers to it, means `:.eu:money`. */
function withinContextOf(parent: string, subject: string): string {
  const contextOf = (name: string) => /^:\.[^:]*:/.exec(name)?.[0] ?? "";
  return contextOf(subject) ? subject : contextOf(parent) + subject;
}

/** One subject that is no JSON, or is nested beyond the stack, must not end the crawl. */
function readable<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof HeliosError
      ? error
      : new HeliosError("invalid", `Its schema cannot be read: ${messageOf(error)}.`);
  }
}
