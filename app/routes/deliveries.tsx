import { useLoaderData } from "@remix-run/react";
import { MailCheck } from "lucide-react";
import { Banner, Card, EmptyState, Page, PageHeader, Pagination } from "#app/ui/index.ts";
import { describeRoutes, listUnreached, UNREACHED_DAYS } from "#catalog/notifications";
import { UnreachedTable } from "../features/notifications/unreached-table.tsx";
import { pageTitle, useShell } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, paging }) => ({
  ...listUnreached(catalog, paging(100)),
  routes: describeRoutes(catalog),
  days: UNREACHED_DAYS,
}));

export const meta = pageTitle("Undelivered notifications");

export default function Deliveries() {
  const { items, total, routes, days } = useLoaderData<typeof loader>();
  const { isDemo } = useShell();
  const ways = ["the inbox", ...(routes.email ? ["e-mail"] : []), ...routes.channels.map(({ name }) => name)];
  return (
    <Page>
      <PageHeader
        title="Undelivered notifications"
        description={`Who missed a message in the last ${days} days, and has not read it in the portal either.`}
      />
      {!routes.email && (
        <Banner tone="warn" title={isDemo ? "The demo sends nothing" : "E-mail is not configured"}>
          Most people never open the portal. To reach them, an administrator adds{" "}
          <code>notifications.email</code> to the configuration.
        </Banner>
      )}
      <Card flush title="Not reached" description={`Messages go to: ${ways.join(", ")}.`}>
        {items.length > 0 ? (
          <UnreachedTable rows={items} />
        ) : (
          <EmptyState icon={MailCheck} title="Nobody has missed a message">
            Anyone who cannot be told of a change is listed here, with the reason.
          </EmptyState>
        )}
        <Pagination total={total} />
      </Card>
    </Page>
  );
}
