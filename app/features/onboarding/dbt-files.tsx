import { Card, Code, CopyButton } from "#app/ui/index.ts";
import type { dbtModel } from "#catalog/onboarding";
import { SqlCard } from "../asset/code-cards.tsx";

export function DbtFiles({ dbt: { name, sql, yaml } }: { dbt: ReturnType<typeof dbtModel> }) {
  return (
    <>
      <SqlCard title={`dbt model: ${name}.sql`} sql={sql} copyLabel="Copy SQL" />
      <Card title={`Its properties: ${name}.yml`} actions={<CopyButton text={yaml} label="Copy YAML" />}>
        <Code>{yaml}</Code>
      </Card>
    </>
  );
}
