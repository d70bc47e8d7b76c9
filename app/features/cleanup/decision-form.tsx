import { useNavigation } from "@remix-run/react";
import { useState } from "react";
import { ApiForm, Banner, Button, type Fields, Labelled } from "#app/ui/index.ts";
import type { Case, cancelledByKeeping } from "#catalog/cleanup";
import { KEEP_DAYS } from "#catalog/model/decisions.ts";
import { countOf } from "#catalog/util/format.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { AssetLink } from "../asset/asset-link.tsx";

interface Target {
  name: string;
  revision: number;
}

export type Cancellations = ReturnType<typeof cancelledByKeeping>;

interface Props {
  target: Target;
  decision: { state: Case["state"]; announcedAt: number | null };
  keepCallsOff: Cancellations;
  /** The other undecided members of its group, and what keeping them all would call off. */
  group?: { others: Target[]; keepCallsOff: Cancellations };
  silentAccounts: string[];
  /** Only a candidate, or what is under way already, can be dropped, asked about or deferred. */
  isCandidate: boolean;
  /** Show each control's key. */
  withKeys?: boolean;
  busy: boolean;
  /** Takes the body of `POST /cleanup/decisions`. */
  onDecide(decision: object): void;
}

export function Key({ children }: { children: string }) {
  return (
    <kbd
      aria-hidden
      className="rounded border border-current/30 px-1 font-mono text-[11px] leading-4 max-md:hidden"
    >
      {children}
    </kbd>
  );
}

/**
 * Warns of the other drops and questions that a keep would cancel. The form sends that count, so the server cancels no
 * more than was shown.
 */
export function CancellationWarning({ count, drops, assets }: Cancellations) {
  const ended = [drops > 0 && countOf(drops, "drop"), count > drops && countOf(count - drops, "question")];
  if (count === 0) return null;
  return (
    <div className="w-full">
      <Banner
        tone="warn"
        title={`Keeping it also keeps what it is made from, which calls off ${ended.filter(Boolean).join(" and ")}`}
      >
        <div className="flex max-h-24 flex-wrap gap-x-4 overflow-y-auto">
          {assets.map((asset) => (
            <AssetLink key={asset.name} asset={asset} tab="cleanup" />
          ))}
          {count > assets.length && <span>{count - assets.length} not shown</span>}
        </div>
      </Banner>
    </div>
  );
}

export function DecisionForm(props: Props) {
  const { target, decision, group, silentAccounts, withKeys, busy, onDecide } = props;
  const [details, setDetails] = useState<"keep" | "drop">();
  const [isTicked, setForGroup] = useState(false);
  const others = group?.others ?? [];
  const forGroup = isTicked && group;
  const isCandidate = props.isCandidate || decision.state === "drop" || decision.state === "ask";
  const isAnnounced = decision.state === "drop" && decision.announcedAt !== null;
  const isBusy = useNavigation().state !== "idle" || busy;
  const { keepCallsOff } = forGroup || props;
  const keyed = (key: string) => (withKeys ? { "aria-keyshortcuts": key } : {});
  const hint = (key: string) => withKeys && <Key>{key}</Key>;
  const submits = (decision: string) => ({ type: "submit", name: "decision", value: decision }) as const;

  const decide = ({ acknowledged, ...fields }: Fields) =>
    onDecide({
      ...fields,
      assets: [target, ...(forGroup ? others : [])].map(({ name, revision }) => ({ name, revision })),
      acknowledged: acknowledged ? silentAccounts : [],
      callsOff: details === "keep" ? keepCallsOff.count : undefined,
    });

  return (
    <ApiForm onSubmit={decide}>
      <fieldset disabled={isBusy} className="min-w-0 space-y-3">
        {others.length > 0 && (
          <label className="flex w-fit items-center gap-2">
            <input
              type="checkbox"
              {...keyed("g")}
              checked={isTicked}
              onChange={(event) => setForGroup(event.target.checked)}
            />
            Also decide the {countOf(others.length, "other")} in its group {hint("G")}
          </label>
        )}
        {isCandidate && !isAnnounced && details !== "keep" && silentAccounts.length > 0 && (
          <label className="flex w-fit items-center gap-2">
            <input type="checkbox" {...keyed("c")} name="acknowledged" />
            <span className="wrap-anywhere">
              <span className="font-medium text-warn">{silentAccounts.join(", ")}</span> has access, but never
              shows in the log. I have checked that it does not need this. {hint("C")}
            </span>
          </label>
        )}
        {isAnnounced && (
          <p className="text-muted">
            Its removal is announced. Any other decision calls that off at once and tells people so, and a
            later drop starts a new quarantine.
          </p>
        )}
        {details ? (
          <div className="flex flex-wrap items-end gap-2">
            {details === "keep" && <CancellationWarning {...keepCallsOff} />}
            <Labelled
              label={details === "keep" ? "Why keep it?" : "Why drop it?"}
              className="min-w-56 flex-1"
            >
              <input
                // biome-ignore lint/a11y/noAutofocus: the field appears because it was asked for
                autoFocus
                name="reason"
                required={details === "keep"}
                maxLength={1000}
                autoComplete="off"
                className="field w-full"
              />
            </Labelled>
            {details === "keep" ? (
              <Labelled label="Review on">
                <input
                  type="date"
                  name="until"
                  required
                  defaultValue={dayOf(Date.now() + KEEP_DAYS * DAY)}
                  className="field"
                />
              </Labelled>
            ) : (
              <Labelled label="Replaced by">
                <input
                  name="replacement"
                  placeholder="dataset.table"
                  autoComplete="off"
                  className="field w-64 font-mono"
                />
              </Labelled>
            )}
            <Button {...submits(details)} variant="primary">
              {details === "keep" ? "Keep" : isAnnounced ? "Save" : "Drop"}
            </Button>
            <Button variant="quiet" {...keyed("Escape")} onClick={() => setDetails(undefined)}>
              Cancel
            </Button>
          </div>
        ) : (
          <div className="flex flex-wrap gap-2">
            <Button key="keep" {...keyed("k")} onClick={() => setDetails("keep")}>
              Keep… {hint("K")}
            </Button>
            {isCandidate && (
              <>
                {!isAnnounced && (
                  <Button {...submits("drop")} {...keyed("d")} variant="danger">
                    Drop {hint("D")}
                  </Button>
                )}
                <Button {...keyed("r")} onClick={() => setDetails("drop")}>
                  {isAnnounced ? "Change the note…" : "Drop with a note…"} {hint("R")}
                </Button>
                <Button {...submits("ask")} {...keyed("a")}>
                  Ask the owner {hint("A")}
                </Button>
                <Button {...submits("defer")} {...keyed("l")}>
                  Later {hint("L")}
                </Button>
              </>
            )}
          </div>
        )}
      </fieldset>
    </ApiForm>
  );
}
