import { useLoaderData } from "@remix-run/react";
import { Card, Page, PageHeader, Pagination } from "#app/ui/index.ts";
import { listFollowed } from "#catalog/notifications";
import { FollowedList } from "../features/notifications/following.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, paging }) => listFollowed(catalog, paging(100)));

export const meta = pageTitle("Following");

export default function Following() {
  const { items, total } = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader
        parent={{ to: "/inbox", label: "Inbox" }}
        title="Following"
        description="You hear of changes to these, and to whatever you or your teams own."
      />
      <Card flush>
        <FollowedList items={items} />
        <Pagination total={total} />
      </Card>
    </Page>
  );
}
