import { CopyButton } from "#app/ui/copy.tsx";
import { Card } from "#app/ui/layout.tsx";
import { Sql } from "#app/ui/sql.tsx";

export function SqlCard({ title, sql, copyLabel }: { title: string; sql: string; copyLabel: string }) {
  return (
    <Card title={title} actions={<CopyButton text={sql} label={copyLabel} />}>
      <Sql text={sql} />
    </Card>
  );
}
