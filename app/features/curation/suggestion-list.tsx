import type { SerializeFrom } from "@remix-run/node";
import { useState } from "react";
import { Badge, Button, ErrorLine, InlineForm, Time } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { ShownSuggestion } from "#catalog/curation";
import { AssetLink } from "../asset/asset-link.tsx";
import { BeforeAfter } from "./before-after.tsx";

type Suggestion = SerializeFrom<ShownSuggestion>;

const STATUSES = {
  open: { tone: "info", label: "Waiting" },
  accepted: { tone: "good", label: "Accepted" },
  declined: { tone: "neutral", label: "Declined" },
  withdrawn: { tone: "neutral", label: "Withdrawn" },
} as const;

/** For a `Card` with `flush`. */
export function SuggestionList({ items, withAssets }: { items: Suggestion[]; withAssets?: boolean }) {
  return (
    <ul className="divide-y">
      {items.map((suggestion) => (
        <li key={suggestion.id} className="space-y-2 px-4 py-3 text-[13px]">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            {withAssets && <AssetLink asset={suggestion.asset} />}
            <span className="wrap-anywhere text-muted">
              <span className="font-medium text-ink">{suggestion.author.title}</span> suggested{" "}
              {suggestion.field === "description" ? "a description" : suggestion.field}
              {suggestion.column && (
                <>
                  {" "}
                  for <span className="font-mono text-ink">{suggestion.column}</span>
                </>
              )}{" "}
              <Time at={suggestion.at} />
            </span>
            {!suggestion.canDecide && (
              <Badge tone={STATUSES[suggestion.status].tone}>{STATUSES[suggestion.status].label}</Badge>
            )}
          </div>
          <BeforeAfter
            before={suggestion.status === "open" ? suggestion.current : null}
            after={suggestion.suggested}
          />
          {suggestion.note && <p className="wrap-anywhere text-muted">“{suggestion.note}”</p>}
          {suggestion.reply && (
            <p className="wrap-anywhere">
              {suggestion.decidedBy?.title}: “{suggestion.reply}”
            </p>
          )}
          <Decision suggestion={suggestion} />
        </li>
      ))}
    </ul>
  );
}

function Decision({ suggestion: { id, revision, canDecide, canWithdraw } }: { suggestion: Suggestion }) {
  const { send, busy, error } = useApi();
  const [isDeclining, setDeclining] = useState(false);
  const decide = (decision: string, reply?: string) =>
    send("POST", `/suggestions/${id}`, { decision, reply, seen: revision });
  if (!canDecide && !canWithdraw) return null;

  if (isDeclining) {
    return (
      <InlineForm
        label="Decline the suggestion"
        submit="Decline"
        {...{ busy, error }}
        onSubmit={(form) => decide("decline", String(form.get("reply")))}
        onCancel={() => setDeclining(false)}
      >
        <input
          // biome-ignore lint/a11y/noAutofocus: it appears because Decline was pressed
          autoFocus
          name="reply"
          aria-label="Reply"
          placeholder="Say why (optional)"
          className="field w-full text-[13px]"
        />
      </InlineForm>
    );
  }
  return (
    <div className="flex flex-wrap items-center gap-2">
      {canDecide ? (
        <>
          <Button small variant="primary" disabled={busy} onClick={() => decide("accept")}>
            Accept
          </Button>
          <Button small onClick={() => setDeclining(true)}>
            Decline
          </Button>
        </>
      ) : (
        <Button small disabled={busy} onClick={() => decide("withdraw")}>
          Withdraw
        </Button>
      )}
      <ErrorLine error={error} />
    </div>
  );
}
