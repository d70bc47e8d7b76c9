import { useLoaderData } from "@remix-run/react";
import { Users } from "lucide-react";
import { Card, EmptyState, FilterBox, Pagination } from "#app/ui/index.ts";
import { listPeople } from "#catalog/administration";
import { countOf } from "#catalog/util/format.ts";
import { filterQuery } from "#catalog/util/validation.ts";
import { AddCard, OwnerField, RoleField } from "../features/access/forms.tsx";
import { PeopleTable } from "../features/access/people-table.tsx";
import { pageLoader } from "../route.server.ts";
import { apiPath } from "../use-api.ts";

export const loader = pageLoader(({ catalog, query, paging }) =>
  listPeople(catalog, { ...query(filterQuery), ...paging(50) }),
);

export default function People() {
  const { items, total } = useLoaderData<typeof loader>();
  return (
    <>
      <AddCard
        title="Give someone a role"
        description="Viewers read, follow, suggest, and edit what they own. Stewards edit everything. Administrators also manage sources and access."
        submit="Give role"
        call={({ email = "", role }) => ["PATCH", apiPath`/admin/people/${email}`, { role }]}
      >
        <OwnerField kind="people" label="E-mail address" name="email" />
        <RoleField initial="steward" />
      </AddCard>
      <Card flush title={countOf(total, "person", "people")} actions={<FilterBox label="Filter people" />}>
        {items.length > 0 ? (
          <PeopleTable people={items} />
        ) : (
          <EmptyState icon={Users} title="Nobody to show">
            People are listed once they have signed in, or have been given a role or a team.
          </EmptyState>
        )}
        <Pagination total={total} />
      </Card>
    </>
  );
}
