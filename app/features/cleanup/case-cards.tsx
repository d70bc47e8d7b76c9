import type { SerializeFrom } from "@remix-run/node";
import { Link } from "@remix-run/react";
import { assetPath } from "#app/paths.ts";
import { ApiForm, Button, Card, formatDay, Labelled, Time } from "#app/ui/index.ts";
import { type Api, assetCall } from "#app/use-api.ts";
import type { readCase } from "#catalog/cleanup";
import { ACTION_WORDS } from "#catalog/model/decisions.ts";
import { AnswerForm } from "./answer-form.tsx";
import { DecisionForm } from "./decision-form.tsx";
import { StateBadge } from "./verdicts.tsx";

interface Props {
  evidence: SerializeFrom<ReturnType<typeof readCase>>;
  isSteward: boolean;
  api: Api;
}

export function DecisionCard({
  evidence: { asset, decision, candidate, protection, silentAccounts, keepCallsOff, canCallOff },
  isSteward,
  api,
}: Props) {
  const { state, decidedBy, decidedAt, reason, until, replacement, revision } = decision;
  const isUnderWay = state === "drop" || state === "ask";
  const mayDecide = isSteward && state !== "removed" && (candidate || protection === "keep" || isUnderWay);
  if (state === "open" && !mayDecide) return null;
  return (
    <Card title="Decision">
      <div id="decision" className="space-y-3 text-[13px]">
        {state !== "open" && (
          <p className="wrap-anywhere">
            <StateBadge state={state} /> Decided by {decidedBy} <Time at={decidedAt} />. {reason}
            {until &&
              state !== "removed" &&
              state !== "returned" &&
              ` ${state === "drop" ? "In quarantine until" : "Up for review on"} ${formatDay(until)}.`}
            {isUnderWay && decision.announcedAt === null && " Nobody is told until its review is finished."}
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
            busy={api.pending}
            onDecide={(body) => api.send("POST", "/cleanup/decisions", body)}
            target={{ name: asset.name, revision }}
            {...{ decision, keepCallsOff, silentAccounts }}
          />
        )}
        {canCallOff && !mayDecide && (
          <AnswerForm isDropped name={asset.name} {...{ revision, keepCallsOff }} />
        )}
      </div>
    </Card>
  );
}

export function HoldCard({ evidence: { asset, hold }, isSteward, api }: Props) {
  if (!hold && (!isSteward || asset.status === "missing")) return null;
  return (
    <Card
      title="Legal hold"
      description={`A hold calls off and prevents the removal of ${asset.kind === "dataset" ? "all its tables and of what they are" : "this and of what it is"} made from.`}
    >
      <ApiForm
        onSubmit={(fields) => api.send(hold ? "DELETE" : "PUT", assetCall(asset.name, "/hold"), fields)}
        className="flex flex-wrap items-end gap-2 text-[13px]"
      >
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
              {hold.placedBy ? (
                <>
                  by {hold.placedBy} <Time at={hold.placedAt} />: {hold.reason}
                </>
              ) : (
                <>
                  by the label <code>{hold.reason}</code>. To release it, remove the label in the warehouse.
                </>
              )}
            </p>
            {isSteward && hold.placedBy && hold.on === asset.name && (
              <Button small type="submit">
                Release the hold
              </Button>
            )}
          </>
        ) : (
          <>
            <Labelled label="Reason" className="min-w-0 flex-1">
              <input name="reason" required maxLength={2000} className="field w-full" />
            </Labelled>
            <Button type="submit">Place a hold</Button>
          </>
        )}
      </ApiForm>
    </Card>
  );
}

export function LogCard({ evidence: { log, undoable }, api }: Props) {
  if (log.length === 0) return null;
  return (
    <Card flush title="Record">
      <ol className="divide-y text-[13px]">
        {log.map(({ id, action, actor, at, note, batch }) => (
          <li key={id} className="flex items-start justify-between gap-2 px-4 py-2">
            <p className="wrap-anywhere">
              <span className="font-medium">{actor}</span> {ACTION_WORDS[action]}{" "}
              <span className="text-muted">
                <Time at={at} />
              </span>
              <span className="block text-muted">{note}</span>
            </p>
            {batch === undoable && (
              <Button
                small
                disabled={api.pending}
                onClick={() => api.send("DELETE", `/cleanup/decisions/${batch}`)}
              >
                Undo
              </Button>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}
