import { useLoaderData } from "@remix-run/react";
import { History } from "lucide-react";
import { ButtonLink, Card, EmptyState, Table, type TableColumn, Time } from "#app/ui/index.ts";
import { listAccessChanges } from "#catalog/access";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, paging }) => listAccessChanges(catalog, paging(100, "before")));

const COLUMNS: TableColumn<ReturnType<typeof listAccessChanges>["items"][number]>[] = [
  { header: "Change", className: "wrap-anywhere", cell: ({ summary }) => summary },
  { header: "By", className: "w-1/3 wrap-anywhere max-md:min-w-28", cell: ({ author }) => author },
  { header: "When", cell: ({ at }) => <Time at={at} /> },
];

export default function AccessChanges() {
  const { items: changes, next } = useLoaderData<typeof loader>();
  const older = next && (
    <ButtonLink small to={`?before=${next}`}>
      Older changes
    </ButtonLink>
  );
  return (
    <Card flush title="Changes made in the portal or through the API" actions={older}>
      {changes.length > 0 ? (
        <Table label="Changes to access" columns={COLUMNS} rows={changes} rowKey={({ id }) => id} />
      ) : (
        <EmptyState icon={History} title="No changes to show">
          Every change to a role, team, token or restriction is listed here with its author.
        </EmptyState>
      )}
    </Card>
  );
}
