import { useLoaderData } from "@remix-run/react";
import { LockOpen } from "lucide-react";
import { z } from "zod";
import {
  liftRestriction,
  listRestrictions,
  newRestriction,
  restrictDatasets,
} from "#catalog/access/restrictions.ts";
import { formatNumber } from "#catalog/model/format.ts";
import { parseInput } from "#catalog/model/validation.ts";
import { typedList } from "../features/access/form-fields.server.ts";
import { AddCard, Field } from "../features/access/forms.tsx";
import { RowAction } from "../features/access/row-action.tsx";
import { formAction, pageLoader } from "../route.server.ts";
import { Badge } from "../ui/badge.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Card } from "../ui/layout.tsx";
import { Table, type TableColumn } from "../ui/table.tsx";

export const loader = pageLoader(({ catalog, caller }) => ({ rules: listRestrictions(catalog, caller) }));

export const action = formAction(async ({ catalog, caller, form }) => {
  const { intent, ...rule } = form(
    z.object({ intent: z.enum(["add", "lift"]), pattern: z.string(), teams: typedList }),
  );
  if (intent === "lift") await liftRestriction(catalog, caller, rule.pattern);
  else await restrictDatasets(catalog, caller, parseInput(newRestriction, rule));
  return {};
});

const COLUMNS: TableColumn<ReturnType<typeof listRestrictions>[number]>[] = [
  { header: "Pattern", className: "wrap-anywhere min-w-24", cell: ({ pattern }) => <code>{pattern}</code> },
  {
    header: "Open to",
    cell: ({ teams, unknownTeams }) => (
      <div className="flex flex-wrap gap-1">
        {teams.length === 0 && "Administrators only"}
        {teams.map((team) =>
          unknownTeams.includes(team) ? (
            <Badge key={team} tone="warn">
              {team}: no such team yet
            </Badge>
          ) : (
            <Badge key={team}>{team}</Badge>
          ),
        )}
      </div>
    ),
  },
  {
    header: "Hides",
    wideOnly: true,
    className: "wrap-anywhere",
    cell({ examples, datasetCount }) {
      if (datasetCount === 0) return <Badge tone="warn">No dataset so far</Badge>;
      const more = datasetCount - examples.length;
      return `${examples.join(", ")}${more > 0 ? ` and ${formatNumber(more)} more` : ""}`;
    },
  },
  {
    header: "Change",
    numeric: true,
    cell: ({ pattern, origin }) =>
      origin === "portal" ? (
        <RowAction
          variant="danger"
          label={`Lift the restriction of ${pattern}`}
          consequence="Everyone will see what it hides, unless another restriction applies."
          fields={{ intent: "lift", pattern }}
        >
          Lift
        </RowAction>
      ) : (
        <span className="text-muted">In the configuration</span>
      ),
  },
];

export default function Restrictions() {
  const { rules } = useLoaderData<typeof loader>();
  return (
    <>
      <AddCard
        title="Restrict datasets"
        description="They and their tables then appear nowhere, except to the teams you name and to administrators. Datasets that match later are hidden from their first crawl."
        submit="Restrict"
      >
        <Field label="Dataset or pattern" name="pattern" placeholder="hr, acme.hr or acme.hr_*" required />
        <Field label="Teams that may see it" name="teams" placeholder="people, finance" />
      </AddCard>
      <Card
        flush
        title="Restrictions"
        description="Where several apply to one dataset, a person must pass them all."
      >
        {rules.length > 0 ? (
          <Table
            label="Restrictions"
            columns={COLUMNS}
            rows={rules}
            rowKey={(rule) => `${rule.id} ${rule.pattern} ${rule.teams}`}
          />
        ) : (
          <EmptyState icon={LockOpen} title="Nothing is restricted">
            Everyone who can open the portal sees every dataset's names, columns and descriptions.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
