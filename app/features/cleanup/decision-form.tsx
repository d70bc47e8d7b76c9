import { Form, useNavigation } from "@remix-run/react";
import { type ReactNode, useState } from "react";
import { Button } from "#app/ui/button.tsx";
import { Labelled } from "#app/ui/form.tsx";
import { KEEP_DAYS } from "#catalog/cleanup/review/decisions.ts";
import { countOf } from "#catalog/model/format.ts";
import { DAY, dayOf } from "#catalog/model/time.ts";

interface Target {
  name: string;
  revision: number;
}

interface Props {
  target: Target;
  /** The other undecided members of its group. */
  group?: Target[];
  silentAccounts: string[];
  /** Only a candidate can be dropped, asked about or deferred. */
  isCandidate: boolean;
  /** Show each control's key. */
  withKeys?: boolean;
  children?: ReactNode;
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

export function DecisionForm({ target, group = [], silentAccounts, isCandidate, withKeys, children }: Props) {
  const [details, setDetails] = useState<"keep" | "drop">();
  const [forGroup, setForGroup] = useState(false);
  const isBusy = useNavigation().state !== "idle";
  const keyed = (key: string) => (withKeys ? { "aria-keyshortcuts": key } : {});
  const hint = (key: string) => withKeys && <Key>{key}</Key>;
  const submits = (decision: string) => ({ type: "submit", name: "decision", value: decision }) as const;

  return (
    <Form method="post" preventScrollReset>
      <fieldset disabled={isBusy} className="min-w-0 space-y-3">
        <input type="hidden" name="intent" value="decide" />
        <input
          type="hidden"
          name="assets"
          value={JSON.stringify(
            [target, ...(forGroup ? group : [])].map(({ name, revision }) => ({ name, revision })),
          )}
        />
        {children}
        {group.length > 0 && (
          <label className="flex w-fit items-center gap-2">
            <input
              type="checkbox"
              {...keyed("g")}
              checked={forGroup}
              onChange={(event) => setForGroup(event.target.checked)}
            />
            Also decide the {countOf(group.length, "other")} in its group {hint("G")}
          </label>
        )}
        {isCandidate && silentAccounts.length > 0 && (
          <label className="flex w-fit items-center gap-2">
            <input type="checkbox" {...keyed("c")} name="acknowledged" value={silentAccounts.join(" ")} />
            <span className="wrap-anywhere">
              <span className="font-medium text-warn">{silentAccounts.join(", ")}</span> has access, but never
              shows in the log. I have checked that it does not need this. {hint("C")}
            </span>
          </label>
        )}
        {details ? (
          <div className="flex flex-wrap items-end gap-2">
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
              {details === "keep" ? "Keep" : "Drop"}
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
                <Button {...submits("drop")} {...keyed("d")} variant="danger">
                  Drop {hint("D")}
                </Button>
                <Button {...keyed("r")} onClick={() => setDetails("drop")}>
                  Drop with a note… {hint("R")}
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
    </Form>
  );
}
