import type { SerializeFrom } from "@remix-run/node";
import { useEffect, useRef, useState } from "react";
import { Banner, Button, Card, ErrorLine, Labelled } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { EventSchema } from "#catalog/model/facts.ts";
import type { Compatibility } from "#catalog/onboarding";
import { FORMAT_TITLES, indented } from "../asset/code-cards.tsx";
import { CompatibilityView } from "./compatibility.tsx";

const TITLES = { incompatible: "This schema is incompatible", compatible: "This schema is compatible" };

export function EventSchemaCheck({ id, registered }: { id: number; registered: EventSchema }) {
  const [schema, setSchema] = useState(() => indented(registered.text));
  const [checked, setChecked] = useState<{ schema: string; verdict: SerializeFrom<Compatibility> }>();
  const { send, busy, error } = useApi();
  const isOutdated = checked?.schema !== schema;
  // Errors stay visible while they are being fixed. A success shows only until the text changes.
  const verdict = isOutdated && checked?.verdict.compatible ? undefined : checked?.verdict;

  // It ends the page, so its answer would appear below the fold.
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (checked) outcome.current?.scrollIntoView({ block: "nearest" });
  }, [checked]);

  async function check() {
    const path = `/definitions/${id}/event-schema/preview`;
    const answer = await send<SerializeFrom<Compatibility>>("POST", path, { schema });
    setChecked(answer.ok ? { schema, verdict: answer.body } : undefined);
  }
  return (
    <>
      <Card
        title="Check the event's next schema"
        description="See what it would break, before it is registered. Nothing is saved."
      >
        <div className="space-y-2">
          <Labelled label={FORMAT_TITLES[registered.format]} note="Edit the registered one, or paste yours">
            <textarea
              rows={14}
              spellCheck={false}
              value={schema}
              onChange={({ target }) => setSchema(target.value)}
              className="field w-full font-mono text-xs"
            />
          </Labelled>
          <ErrorLine error={error} />
          <Button disabled={!schema.trim()} onClick={() => busy || check()}>
            Check
          </Button>
          {verdict && isOutdated && (
            <span className="ml-3 text-muted text-xs">Edited since the check below.</span>
          )}
        </div>
      </Card>
      {verdict && (
        <div ref={outcome} className="scroll-my-20 space-y-5">
          {verdict.changes.length === 0 && <Banner tone="good" title={TITLES.compatible} />}
          <CompatibilityView
            verdict={verdict}
            titles={TITLES}
            advice="Keep the fields that are taken, and give new ones a default."
          />
        </div>
      )}
    </>
  );
}
