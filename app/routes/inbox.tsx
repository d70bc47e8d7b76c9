import { useLoaderData } from "@remix-run/react";
import { Inbox as InboxIcon } from "lucide-react";
import { ActionButton, ButtonLink, Card, EmptyState, Page, PageHeader } from "#app/ui/index.ts";
import { readInbox } from "#catalog/notifications";
import { InboxEntryRow } from "../features/notifications/inbox-entry.tsx";
import { pageTitle, useShell } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, paging }) => readInbox(catalog, paging(25, "before")));

export const meta = pageTitle("Inbox");

export default function Inbox() {
  const { items: entries, next } = useLoaderData<typeof loader>();
  const { unread } = useShell();
  const actions = (
    <>
      <ButtonLink to="/following">What you follow</ButtonLink>
      {entries[0] && (unread > 0 || entries.some(({ read }) => !read)) && (
        <ActionButton small={false} call={["POST", "/inbox/read", { upTo: entries[0].id }]}>
          Mark all as read
        </ActionButton>
      )}
    </>
  );
  return (
    <Page>
      <PageHeader title="Inbox" description="News of the data that you own or follow." actions={actions} />
      <Card flush>
        {entries.length > 0 ? (
          <ul className="divide-y">
            {entries.map((entry) => (
              <InboxEntryRow key={entry.id} entry={entry} />
            ))}
          </ul>
        ) : (
          <EmptyState icon={InboxIcon} title="No news">
            Follow a table or dataset, and you will hear here when its columns change, or it is deprecated or
            removed.
          </EmptyState>
        )}
      </Card>
      {next && <ButtonLink to={`?before=${next}`}>Older</ButtonLink>}
    </Page>
  );
}
