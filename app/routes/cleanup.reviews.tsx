import { Link, useLoaderData } from "@remix-run/react";
import { Users } from "lucide-react";
import { Badge, ButtonLink, Card, EmptyState, Table, Time } from "#app/ui/index.ts";
import { listSessions } from "#catalog/cleanup";
import { countOf, formatMoney } from "#catalog/util/format.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog }) => ({
  sessions: listSessions(catalog).items,
  currency: catalog.settings.cleanup.prices.currency,
}));

export default function Reviews() {
  const { sessions, currency } = useLoaderData<typeof loader>();
  const start = <ButtonLink to="/cleanup#queue">Start one from the queue</ButtonLink>;
  return (
    <Card flush title={countOf(sessions.length, "review")} actions={sessions.length > 0 && start}>
      {sessions.length > 0 ? (
        <Table
          label="Reviews"
          rows={sessions}
          rowKey={({ id }) => id}
          columns={[
            {
              header: "Review",
              className: "w-full",
              cell: ({ id, title, scope }) => (
                <>
                  <Link to={`/cleanup/reviews/${id}`} className="link wrap-anywhere font-medium">
                    {title}
                  </Link>
                  <p className="wrap-anywhere text-muted text-xs">{scope}</p>
                </>
              ),
            },
            {
              header: "State",
              cell: ({ closedAt }) => (closedAt ? <Badge>Finished</Badge> : <Badge tone="info">Open</Badge>),
            },
            {
              header: "Started",
              wideOnly: true,
              className: "whitespace-nowrap",
              cell: ({ createdAt, createdBy }) => (
                <>
                  <Time at={createdAt} /> by {createdBy}
                </>
              ),
            },
            { header: "Decided", numeric: true, cell: ({ decided, size }) => `${decided} of ${size}` },
            {
              header: "To drop, a month",
              numeric: true,
              wideOnly: true,
              cell: ({ saving }) => formatMoney(saving, currency),
            },
          ]}
        />
      ) : (
        <EmptyState icon={Users} title="No reviews yet" action={start}>
          Filter the queue by team, name or saving, and start a review of what is left. It shows one asset at
          a time, for a team to decide together.
        </EmptyState>
      )}
    </Card>
  );
}
