import { useLoaderData } from "@remix-run/react";
import { Users } from "lucide-react";
import { Card, EmptyState, FilterBox, Pagination } from "#app/ui/index.ts";
import { listTeamsInFull } from "#catalog/administration";
import { countOf } from "#catalog/util/format.ts";
import { filterQuery } from "#catalog/util/validation.ts";
import { AddCard, OwnerField } from "../features/access/forms.tsx";
import { MEMBERS_SHOWN, TeamRow } from "../features/access/team-row.tsx";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) => {
  const { items, ...page } = listTeamsInFull(catalog, { ...query(filterQuery), ...paging(25) });
  const shortened = items.map(({ members, ...team }) => ({
    ...team,
    members: members.slice(0, MEMBERS_SHOWN),
    memberCount: members.length,
  }));
  return { ...page, items: shortened };
});

export default function Teams() {
  const { items, total } = useLoaderData<typeof loader>();
  return (
    <>
      <AddCard
        title="Add a person or service account to a team"
        description="A new name starts a new team. Teams also come from the configuration and from the sign-in provider's groups."
        submit="Add to team"
        call={(fields) => ["POST", "/admin/teams", fields]}
      >
        <OwnerField kind="people" label="E-mail address" name="email" />
        <OwnerField kind="teams" label="Team" name="team" />
      </AddCard>
      <Card flush title={countOf(total, "team")} actions={<FilterBox label="Filter teams" />}>
        {items.length > 0 ? (
          <ul className="divide-y">
            {items.map((team) => (
              <TeamRow key={team.name} team={team} />
            ))}
          </ul>
        ) : (
          <EmptyState icon={Users} title="No teams to show">
            Teams own data and may see what is restricted to them. Start one above.
          </EmptyState>
        )}
        <Pagination total={total} />
      </Card>
    </>
  );
}
