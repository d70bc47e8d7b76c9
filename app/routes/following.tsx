import type { MetaFunction } from "@remix-run/node";
import { useActionData, useLoaderData } from "@remix-run/react";
import { z } from "zod";
import { listFollowed, setFollowing } from "#catalog/notifications";
import { flagParam } from "#catalog/util/validation.ts";
import { FollowedList } from "../features/notifications/followed-list.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { formAction, pageLoader } from "../route.server.ts";
import { FormError } from "../ui/banner.tsx";
import { Card, Page, PageHeader } from "../ui/layout.tsx";
import { Pagination } from "../ui/pagination.tsx";

export const loader = pageLoader(({ catalog, paged }) => paged(100, (range) => listFollowed(catalog, range)));

export const action = formAction(({ catalog, form }) => {
  const { name, follow } = form(z.object({ name: z.string(), follow: flagParam }));
  return setFollowing(catalog, name, follow);
});

export const meta: MetaFunction = ({ matches }) => pageTitle(matches, "Following");

export default function Following() {
  const { items, pageCount } = useLoaderData<typeof loader>();
  return (
    <Page>
      <PageHeader
        parent={{ to: "/inbox", label: "Inbox" }}
        title="Following"
        description="You hear of changes to these, and to whatever you or your teams own."
      />
      <FormError result={useActionData()} />
      <Card flush>
        <FollowedList items={items} />
        <Pagination pageCount={pageCount} />
      </Card>
    </Page>
  );
}
