import { ActionButton, Badge, Table, type TableColumn, Time } from "#app/ui/index.ts";
import { apiPath } from "#app/use-api.ts";
import type { listTokens } from "#catalog/access";
import { ROLE_TITLES } from "#catalog/model/caller.ts";

type Row = ReturnType<typeof listTokens>[number];

const timeOrNever = (at: number | null) =>
  at ? <Time at={at} /> : <span className="text-muted">Never</span>;

const COLUMNS: TableColumn<Row>[] = [
  {
    header: "Name",
    className: "wrap-anywhere",
    cell: ({ name, expired }) => (
      <>
        <span className="font-medium">{name}</span> {expired && <Badge tone="bad">Expired</Badge>}
      </>
    ),
  },
  {
    header: "Acts as",
    className: "wrap-anywhere",
    cell: ({ actsAs, role, teams }) => actsAs ?? [ROLE_TITLES[role], ...teams].join(" · "),
  },
  {
    header: "Created",
    wideOnly: true,
    cell: ({ createdAt, createdBy }) => (
      <>
        <Time at={createdAt} /> <span className="text-muted">by {createdBy}</span>
      </>
    ),
  },
  { header: "Last used", wideOnly: true, cell: ({ usedAt }) => timeOrNever(usedAt) },
  { header: "Expires", wideOnly: true, cell: ({ expiresAt }) => timeOrNever(expiresAt) },
  {
    header: "Change",
    numeric: true,
    cell: ({ name }) => (
      <ActionButton
        variant="danger"
        label={`Revoke ${name}`}
        consequence="Programs that use it are refused at once."
        call={["DELETE", apiPath`/admin/tokens/${name}`]}
      >
        Revoke
      </ActionButton>
    ),
  },
];

export function TokenTable({ tokens }: { tokens: Row[] }) {
  return <Table label="API tokens" columns={COLUMNS} rows={tokens} rowKey={({ name }) => name} />;
}
