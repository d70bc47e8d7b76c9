import {
  ActionButton,
  ApiForm,
  Badge,
  Button,
  ErrorLine,
  Table,
  type TableColumn,
  Time,
} from "#app/ui/index.ts";
import { apiPath, useApi } from "#app/use-api.ts";
import type { listPeople } from "#catalog/administration";
import { RoleOptions } from "./forms.tsx";

type Row = ReturnType<typeof listPeople>["items"][number];

const TEAMS_NAMED = 6;

/** Saved with a button and not on change, because arrow keys step a select through other values on the way. */
function RoleChoice({ person }: { person: Row }) {
  const { send, error } = useApi();
  if (person.lowestRole === "admin") return <span title="Set in the configuration">Administrator</span>;
  return (
    <ApiForm
      key={person.role}
      onSubmit={(change) => send("PATCH", apiPath`/admin/people/${person.id}`, change)}
    >
      <div className="group/role flex items-center gap-2">
        <select name="role" aria-label={`Role of ${person.id}`} defaultValue={person.role} className="field">
          <RoleOptions lowest={person.lowestRole} saved={person.role} />
        </select>
        <Button
          small
          type="submit"
          className="invisible group-has-[option:checked:not([data-saved])]/role:visible"
        >
          Save
        </Button>
      </div>
      <ErrorLine error={error} />
    </ApiForm>
  );
}

function AccountChoice({ email, name }: { email: string; name: string | null }) {
  return (
    <div className="mt-1 max-w-md">
      <p className="text-xs">
        An account that Helios does not know{name && `, named ${name},`} tried to sign in with this address.
      </p>
      <div className="mt-1.5 flex flex-wrap gap-2">
        <ActionButton
          label={`Confirm ${email} as the same person`}
          consequence="The account gets everything that this address has: its role, teams, tokens, inbox and data."
          call={["POST", apiPath`/admin/people/${email}/account`, { holder: "same-person" }]}
        >
          Same person
        </ActionButton>
        <ActionButton
          label={`Give ${email} to a new person`}
          consequence="They start as a viewer. The last holder's role, teams, tokens, follows and inbox are deleted."
          call={["POST", apiPath`/admin/people/${email}/account`, { holder: "new-person" }]}
        >
          New person
        </ActionButton>
      </div>
    </div>
  );
}

const COLUMNS: TableColumn<Row>[] = [
  {
    header: "Person",
    className: "wrap-anywhere min-w-40",
    cell: ({ id, name, deactivated, unconfirmed }) => (
      <>
        <span className="font-medium">{name}</span>{" "}
        {deactivated && !unconfirmed && <Badge tone="bad">Deactivated</Badge>}
        {unconfirmed && <Badge tone="warn">Unconfirmed</Badge>}
        {name !== id && <span className="block text-muted text-xs">{id}</span>}
        {unconfirmed && <AccountChoice email={id} name={unconfirmed.name} />}
      </>
    ),
  },
  { header: "Role", cell: (person) => <RoleChoice person={person} /> },
  {
    header: "Teams",
    wideOnly: true,
    className: "wrap-anywhere",
    cell: ({ teams }) => teams.slice(0, TEAMS_NAMED).join(", ") + (teams.length > TEAMS_NAMED ? ", …" : ""),
  },
  { header: "Last sign-in", wideOnly: true, cell: ({ signedInAt }) => <Time at={signedInAt} /> },
  {
    header: "Access",
    numeric: true,
    cell({ id, deactivated, unconfirmed }) {
      if (unconfirmed) return null;
      const verb = deactivated ? "Reactivate" : "Deactivate";
      return (
        <ActionButton
          variant="quiet"
          label={`${verb} ${id}`}
          call={["PATCH", apiPath`/admin/people/${id}`, { deactivated: !deactivated }]}
        >
          {verb}
        </ActionButton>
      );
    },
  },
];

export function PeopleTable({ people }: { people: Row[] }) {
  return <Table label="People" columns={COLUMNS} rows={people} rowKey={({ id }) => id} />;
}
