import type { SerializeFrom } from "@remix-run/node";
import { useState } from "react";
import { Banner } from "#app/ui/banner.tsx";
import { Button } from "#app/ui/button.tsx";
import { ErrorLine } from "#app/ui/form.tsx";
import { Card } from "#app/ui/layout.tsx";
import { useApi } from "#app/use-api.ts";
import type { Verdict } from "#catalog/onboarding/proposal.ts";
import { VerdictView } from "./verdict.tsx";

const TITLES = { incompatible: "This schema is incompatible", compatible: "This schema is compatible" };

export function EventSchemaCheck({ id }: { id: number }) {
  const [schema, setSchema] = useState("");
  const [verdict, setVerdict] = useState<SerializeFrom<Verdict>>();
  const { send, busy, error } = useApi();
  async function check() {
    const answer = await send<typeof verdict>("POST", `/definitions/${id}/event-schema/preview`, { schema });
    setVerdict(answer.ok ? answer.body : undefined);
  }
  return (
    <>
      <Card
        title="Check the event's next schema"
        description="See what it would break, before it is registered."
      >
        <div className="space-y-2">
          <textarea
            aria-label="Schema"
            rows={5}
            spellCheck={false}
            value={schema}
            onChange={({ target }) => setSchema(target.value)}
            className="field w-full font-mono text-xs"
          />
          <ErrorLine error={error} />
          <Button disabled={busy || !schema.trim()} onClick={check}>
            Check
          </Button>
        </div>
      </Card>
      {verdict?.changes.length === 0 && <Banner tone="good" title={TITLES.compatible} />}
      {verdict && (
        <VerdictView
          verdict={verdict}
          titles={TITLES}
          advice="Keep the fields that are taken, and give new ones a default."
        />
      )}
    </>
  );
}
