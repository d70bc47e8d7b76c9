import { CircleCheck, CircleX, TriangleAlert } from "lucide-react";
import { useEffect, useRef } from "react";
import { Banner, FormError, Working } from "#app/ui/index.ts";
import type { DraftState } from "./use-draft.ts";

const OUTCOMES = {
  ok: { icon: CircleCheck, label: "Passed", colour: "text-good" },
  warning: { icon: TriangleAlert, label: "Warning", colour: "text-warn" },
  failed: { icon: CircleX, label: "Failed", colour: "text-bad" },
};

/** How the last call about the draft is going, or what came of it. */
export function TestResult({ state }: { state: DraftState }) {
  const place = useRef<HTMLDivElement>(null);
  const hasNews = state.api.error !== undefined || state.test?.faults.length === 0;
  // Enter in a field starts a test, whose result may be below the fold.
  useEffect(() => {
    if (hasNews) place.current?.scrollIntoView({ block: "nearest" });
  }, [hasNews]);
  return (
    <div ref={place} className="scroll-mb-24 empty:hidden">
      <Outcome state={state} />
    </div>
  );
}

function Outcome({ state: { api, test } }: { state: DraftState }) {
  if (api.busy) return <Working boxed>Connecting. This takes at most 30 seconds.</Working>;
  if (api.error) return <FormError error={api.error} />;
  if (!test || test.faults.length > 0) return null;
  const hasWarning = test.checks.some(({ outcome }) => outcome === "warning");
  return (
    <Banner
      tone={test.ok ? (hasWarning ? "warn" : "good") : "bad"}
      title={test.ok ? "The connection works" : "The connection test failed"}
    >
      <ul className="mt-1 space-y-1 text-[13px]">
        {test.checks.map(({ subject, outcome, message }) => {
          const { icon: Icon, label, colour } = OUTCOMES[outcome];
          return (
            <li key={subject + message} className="flex gap-2">
              <Icon role="img" aria-label={label} className={`mt-0.5 size-3.5 shrink-0 ${colour}`} />
              <span>
                {subject !== "connection" && <span className="font-medium">{subject}: </span>}
                {message}
              </span>
            </li>
          );
        })}
      </ul>
    </Banner>
  );
}
