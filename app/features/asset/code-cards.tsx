import { Card, CopyButton, Sql } from "#app/ui/index.ts";
import type { EventSchema } from "#catalog/model/facts.ts";

export function SqlCard({ title, sql, copyLabel }: { title: string; sql: string; copyLabel: string }) {
  return (
    <Card title={title} actions={<CopyButton text={sql} label={copyLabel} />}>
      <Sql text={sql} />
    </Card>
  );
}

export const FORMAT_TITLES = { avro: "Avro schema", "json-schema": "JSON Schema" };

export const indented = (json: string): string => JSON.stringify(JSON.parse(json), null, 2);

export function EventSchemaCard({ format, text }: EventSchema) {
  const schema = indented(text);
  return (
    <Card title={FORMAT_TITLES[format]} actions={<CopyButton text={schema} label="Copy schema" />}>
      <details className="text-[13px]">
        <summary>Show it, with all that it refers to</summary>
        <pre className="wrap-anywhere mt-2 whitespace-pre-wrap font-mono text-xs">{schema}</pre>
      </details>
    </Card>
  );
}
