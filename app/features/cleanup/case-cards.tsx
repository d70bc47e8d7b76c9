import type { SerializeFrom } from "@remix-run/node";
import { Form, Link } from "@remix-run/react";
import { assetPath } from "#app/paths.ts";
import { Button } from "#app/ui/button.tsx";
import { Labelled } from "#app/ui/form.tsx";
import { Card } from "#app/ui/layout.tsx";
import { formatDay, Time } from "#app/ui/time.tsx";
import type { LogEntry } from "#catalog/cleanup/cases.ts";
import type { readEvidence } from "#catalog/cleanup/evidence.ts";
import { DecisionForm } from "./decision-form.tsx";
import { StateBadge } from "./verdicts.tsx";

interface Props {
  evidence: SerializeFrom<ReturnType<typeof readEvidence>>;
  isSteward: boolean;
}

export function DecisionCard({
  evidence: { asset, decision, candidate, protection, silentAccounts },
  isSteward,
}: Props) {
  const { state, decidedBy, decidedAt, reason, until, replacement, revision } = decision;
  const mayDecide = isSteward && state !== "removed" && (candidate || protection === "keep");
  if (state === "open" && !mayDecide) return null;
  return (
    <Card title="Decision">
      <div className="space-y-3 text-[13px]">
        {state !== "open" && (
          <p className="wrap-anywhere">
            <StateBadge state={state} /> Decided by {decidedBy} <Time at={decidedAt} />. {reason}
            {until &&
              state !== "removed" &&
              state !== "returned" &&
              ` ${state === "drop" ? "In quarantine until" : "Up for review on"} ${formatDay(until)}.`}
            {replacement && (
              <>
                {" "}
                Replaced by{" "}
                <Link to={assetPath(replacement)} className="link">
                  {replacement}
                </Link>
                .
              </>
            )}
          </p>
        )}
        {mayDecide && (
          <DecisionForm
            isCandidate
            key={revision}
            target={{ name: asset.name, revision }}
            silentAccounts={silentAccounts}
          />
        )}
      </div>
    </Card>
  );
}

export function HoldCard({ evidence: { asset, hold }, isSteward }: Props) {
  if (!hold && (!isSteward || asset.status === "missing")) return null;
  return (
    <Card
      title="Legal hold"
      description={`What is held is never a candidate${asset.kind === "dataset" ? ", and a dataset's hold covers all its tables" : ""}.`}
    >
      <Form method="post" preventScrollReset className="flex flex-wrap items-end gap-2 text-[13px]">
        {hold ? (
          <>
            <p className="wrap-anywhere w-full">
              Placed{" "}
              {hold.on !== asset.name && (
                <>
                  on{" "}
                  <Link to={assetPath(hold.on, "cleanup")} className="link">
                    its dataset
                  </Link>{" "}
                </>
              )}
              by {hold.placedBy} <Time at={hold.placedAt} />: {hold.reason}
            </p>
            {isSteward && hold.on === asset.name && (
              <Button small type="submit" name="intent" value="release">
                Release the hold
              </Button>
            )}
          </>
        ) : (
          <>
            <Labelled label="Reason" className="min-w-0 flex-1">
              <input name="reason" required maxLength={2000} className="field w-full" />
            </Labelled>
            <Button type="submit" name="intent" value="hold">
              Place a hold
            </Button>
          </>
        )}
      </Form>
    </Card>
  );
}

const ACTIONS: Record<LogEntry["action"], string> = {
  keep: "decided to keep it",
  drop: "decided to drop it",
  ask: "asked the owner",
  defer: "deferred it",
  undo: "undid a decision",
  announce: "told the people concerned",
  acknowledge: "acknowledged accounts",
  reopen: "reopened the decision",
  remove: "recorded its removal",
  confirm: "confirmed that it is gone",
  return: "found it back in the warehouse",
  restore: "restored it",
  hold: "placed a legal hold",
  release: "released the legal hold",
};

export function LogCard({ evidence: { log, decision }, isSteward }: Props) {
  if (log.length === 0) return null;
  return (
    <Card flush title="Record">
      <ol className="divide-y text-[13px]">
        {log.map(({ id, action, actor, at, note, batch }) => (
          <li key={id} className="flex items-start justify-between gap-2 px-4 py-2">
            <p className="wrap-anywhere">
              <span className="font-medium">{actor}</span> {ACTIONS[action]}{" "}
              <span className="text-muted">
                <Time at={at} />
              </span>
              <span className="block text-muted">{note}</span>
            </p>
            {isSteward && id === decision.revision && action === decision.state && (
              <Form method="post" preventScrollReset>
                <input type="hidden" name="batch" value={batch} />
                <Button small type="submit" name="intent" value="undo">
                  Undo
                </Button>
              </Form>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}
