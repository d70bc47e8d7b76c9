import { useLoaderData } from "@remix-run/react";
import { Users } from "lucide-react";
import { z } from "zod";
import {
  accountDecision,
  confirmAccount,
  listPeople,
  personChange,
  updatePerson,
} from "#catalog/administration";
import { countOf } from "#catalog/util/format.ts";
import { AddCard, Field, RoleField } from "../features/access/forms.tsx";
import { PeopleTable } from "../features/access/people-table.tsx";
import { formAction, pageLoader } from "../route.server.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { FilterBox } from "../ui/filter-box.tsx";
import { Card } from "../ui/layout.tsx";
import { Pagination } from "../ui/pagination.tsx";

export const loader = pageLoader(({ catalog, paged }) => paged(50, (range) => listPeople(catalog, range)));

export const action = formAction(({ catalog, form }) => {
  const { email, holder, ...change } = form(
    z.object({
      email: z.string(),
      role: personChange.shape.role,
      deactivated: z.stringbool().optional(),
      holder: accountDecision.shape.holder.optional(),
    }),
  );
  return holder ? confirmAccount(catalog, email, { holder }) : updatePerson(catalog, email, change);
});

export default function People() {
  const { items, total, pageCount } = useLoaderData<typeof loader>();
  return (
    <>
      <AddCard
        title="Give someone a role"
        description="Viewers read, follow, suggest, and edit what they own. Stewards edit everything. Administrators also manage sources and access."
        submit="Give role"
      >
        <Field label="E-mail address" name="email" type="email" required />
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
        <Pagination pageCount={pageCount} />
      </Card>
    </>
  );
}
