import { useLoaderData } from "@remix-run/react";
import { LockOpen } from "lucide-react";
import { useState } from "react";
import {
  ActionButton,
  Badge,
  Button,
  Card,
  EmptyState,
  Labelled,
  Modal,
  Table,
  type TableColumn,
} from "#app/ui/index.ts";
import { listRestrictions } from "#catalog/administration";
import { formatNumber } from "#catalog/util/format.ts";
import { AddCard, Field, TeamsField } from "../features/access/forms.tsx";
import { ListInput, listIn } from "../features/curation/list-input.tsx";
import { pageLoader } from "../route.server.ts";
import { apiPath, useApi } from "../use-api.ts";

export const loader = pageLoader(({ catalog }) => ({ rules: listRestrictions(catalog) }));

type Rule = ReturnType<typeof listRestrictions>[number];

const COLUMNS: TableColumn<Rule>[] = [
  { header: "Pattern", className: "wrap-anywhere min-w-24", cell: ({ pattern }) => <code>{pattern}</code> },
  {
    header: "Open to",
    cell: ({ teams, unknownTeams, shutsOut }) => (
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
        {shutsOut.length > 0 && (
          <p className="w-full text-muted text-xs">
            Not to {shutsOut.join(", ")}, though another restriction of the same data lets them in.
          </p>
        )}
      </div>
    ),
  },
  {
    header: "Hides",
    className: "wrap-anywhere",
    cell({ examples, datasetCount, problem }) {
      if (problem) return <p className="text-bad">{problem}</p>;
      if (datasetCount === 0) return <Badge>Upcoming: no dataset so far</Badge>;
      const more = datasetCount - examples.length;
      return `${examples.join(", ")}${more > 0 ? ` and ${formatNumber(more)} more` : ""}`;
    },
  },
  {
    header: "Change",
    numeric: true,
    cell: ({ pattern, teams, origin }) =>
      origin === "portal" ? (
        <div className="flex flex-wrap justify-end gap-2">
          <ChangeTeams {...{ pattern, teams }} />
          <ActionButton
            variant="danger"
            label={`Lift the restriction of ${pattern}`}
            consequence="Everyone will see what it hides, unless another restriction applies."
            call={["DELETE", apiPath`/admin/restrictions/${pattern}`]}
          >
            Lift
          </ActionButton>
        </div>
      ) : (
        <span className="text-muted">In the configuration</span>
      ),
  },
];

const TEAMS_LABEL = "Teams, or none for administrators only";

function ChangeTeams({ pattern, teams }: Pick<Rule, "pattern" | "teams">) {
  const { send, busy, error } = useApi();
  const [isOpen, setOpen] = useState(false);
  async function save(form: FormData) {
    const teams = listIn(form, "teams");
    if ((await send("PATCH", apiPath`/admin/restrictions/${pattern}`, { teams })).ok) setOpen(false);
  }
  return (
    <>
      <Button small aria-label={`Change the teams of ${pattern}`} onClick={() => setOpen(true)}>
        Teams
      </Button>
      {isOpen && (
        <Modal
          title={`Who may see ${pattern}`}
          submit="Save"
          {...{ busy, error }}
          onSubmit={save}
          onCancel={() => setOpen(false)}
        >
          <Labelled isGroup label={TEAMS_LABEL}>
            <ListInput kind="teams" label={TEAMS_LABEL} initial={teams} />
          </Labelled>
        </Modal>
      )}
    </>
  );
}

export default function Restrictions() {
  const { rules } = useLoaderData<typeof loader>();
  return (
    <>
      <AddCard
        title="Restrict datasets"
        description="They and their tables then appear nowhere, except to the teams you name and to administrators. Datasets that match later are hidden from their first crawl."
        submit="Restrict"
        call={({ pattern, upcoming }, form) => [
          "POST",
          "/admin/restrictions",
          { pattern, teams: listIn(form, "teams"), upcoming: Boolean(upcoming) },
        ]}
      >
        <Field label="Dataset or pattern" name="pattern" placeholder="hr, acme.hr or acme.hr_*" required />
        <TeamsField label="Teams that may see it" />
        <label className="flex items-center gap-2 py-2 text-[13px]">
          <input name="upcoming" value="true" type="checkbox" /> Upcoming: not crawled yet
        </label>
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
