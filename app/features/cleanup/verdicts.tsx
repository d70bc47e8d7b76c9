import { Badge, type Tone } from "#app/ui/index.ts";
import type { Case, GroupKind, Share } from "#catalog/cleanup";
import { isDecision, STATUS_LABELS, type Status } from "#catalog/model/decisions.ts";

export const SHARE_LOOKS: Record<Share, { label: string; tone: Tone; colour: string }> = {
  unused: { label: "Unused", tone: "bad", colour: "var(--color-bad)" },
  "dead-end": { label: "Dead end", tone: "accent", colour: "var(--color-sun)" },
  unknown: { label: "Unknown", tone: "neutral", colour: "var(--color-muted)" },
  protected: { label: "Protected", tone: "info", colour: "var(--color-series-5)" },
  new: { label: "New", tone: "info", colour: "var(--color-series-3)" },
  periodic: { label: "Periodic", tone: "info", colour: "var(--color-series-2)" },
  used: { label: "Used", tone: "good", colour: "var(--color-series-4)" },
};

export function VerdictBadge({ verdict }: { verdict: Share }) {
  return <Badge tone={SHARE_LOOKS[verdict].tone}>{SHARE_LOOKS[verdict].label}</Badge>;
}

export const GROUP_LABELS: Record<GroupKind, string> = {
  chain: "Dead chain",
  backups: "Dated backups",
  leftovers: "Test leftovers",
};

const STATES: Record<Exclude<Case["state"], "open">, { label: string; tone: Tone }> = {
  keep: { label: "Keep", tone: "good" },
  drop: { label: "Drop", tone: "bad" },
  ask: { label: "Asked", tone: "info" },
  defer: { label: "Deferred", tone: "neutral" },
  removed: { label: "Removed", tone: "neutral" },
  returned: { label: "Came back", tone: "warn" },
};

export function StateBadge({ state }: { state: Case["state"] }) {
  return state === "open" ? null : <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>;
}

/** An agenda item's status. Only this review's decisions that still apply are coloured. */
export function StatusBadge({ status, state }: { status: Status; state: Case["state"] | null }) {
  if (status === "undecided") return null;
  if (isDecision(status)) return <StateBadge state={status} />;
  if (status === "elsewhere" && state && state !== "open")
    return <Badge>{STATES[state].label} elsewhere</Badge>;
  return <Badge tone={status === "gone" ? "neutral" : "warn"}>{STATUS_LABELS[status]}</Badge>;
}
