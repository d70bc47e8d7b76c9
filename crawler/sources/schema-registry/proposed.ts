import type { ReportReaders } from "#catalog/model/lineage-event.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { readAvro } from "./avro.ts";
import { readJsonSchema } from "./json-schema.ts";

export const eventColumns: ReportReaders["eventColumns"] = (format, text) => {
  try {
    const schema: unknown = JSON.parse(text);
    return (format === "avro" ? readAvro(schema, []) : readJsonSchema({ schema, references: new Map() }, []))
      .columns;
  } catch (error) {
    throw new HeliosError("invalid", `The schema cannot be read: ${messageOf(error)}`);
  }
};
