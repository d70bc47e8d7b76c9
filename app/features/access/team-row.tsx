import { Eye } from "lucide-react";
import { ActionButton, Badge, Button } from "#app/ui/index.ts";
import { apiPath } from "#app/use-api.ts";
import type { Member } from "#catalog/access";
import type { listTeamsInFull } from "#catalog/administration";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { ServerForm } from "./session-controls.tsx";

export const MEMBERS_SHOWN = 100;

type TeamSummary = ReturnType<typeof listTeamsInFull>["items"][number] & { memberCount: number };

const ORIGINS = { configuration: "In the configuration", group: "By a sign-in group" };

export function TeamRow({ team }: { team: TeamSummary }) {
  const { name, title, email, members, memberCount, serviceAccounts } = team;
  const facts = [
    countOf(memberCount, "member"),
    serviceAccounts.length > 0 && countOf(serviceAccounts.length, "service account"),
    email,
  ];
  const rowOf = ({ email, origin }: Member, isAccount: boolean) => (
    <li key={`${isAccount} ${email}`} className="flex min-h-8 flex-wrap items-center gap-2">
      <span className="wrap-anywhere">{email}</span>
      {isAccount && <Badge>Service account</Badge>}
      {origin === "portal" ? (
        <ActionButton
          variant="quiet"
          label={`Remove ${email} from ${name}`}
          call={
            isAccount
              ? ["PUT", apiPath`/service-accounts/${email}`, { team: null }]
              : ["DELETE", apiPath`/admin/teams/${name}/members/${email}`]
          }
        >
          Remove
        </ActionButton>
      ) : (
        <span className="text-muted text-xs">{ORIGINS[origin]}</span>
      )}
    </li>
  );
  return (
    <li className="flex items-start gap-3 px-4 py-2 text-[13px]">
      <details className="min-w-0 flex-1">
        <summary className="wrap-anywhere cursor-pointer py-1">
          <span className="mr-2 font-medium">{title}</span>
          <span className="text-muted">{facts.filter(Boolean).join(" · ")}</span>
        </summary>
        <ul className="pl-4">
          {members.map((member) => rowOf(member, false))}
          {memberCount > members.length && (
            <li className="py-1 text-muted">And {formatNumber(memberCount - members.length)} more.</li>
          )}
          {serviceAccounts.map((account) => rowOf(account, true))}
        </ul>
      </details>
      <ServerForm action="/view-as">
        <Button
          small
          variant="quiet"
          type="submit"
          name="team"
          value={name}
          aria-label={`View as a member of ${name}`}
        >
          <Eye aria-hidden /> <span className="max-sm:hidden">View as a member</span>
        </Button>
      </ServerForm>
    </li>
  );
}
