import { useHref } from "@remix-run/react";
import { Unplug } from "lucide-react";
import { useState } from "react";
import { Button, Card, EmptyState, FormError } from "#app/ui/index.ts";

const ASK_EVERY_MS = 400;
const PATIENCE_MS = 60_000;

const UNANSWERED = "Helios did not answer. The terminal in which it was started says why.";

/** The portal is away for a moment, and this page's data must not be loaded again meanwhile. */
async function leaveDemo(api: string): Promise<string | undefined> {
  const asked = await fetch(`${api}/own-catalog`, { method: "POST" });
  if (!asked.ok) return (await asked.json()).detail;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
    await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
    const answer = await fetch(`${api}/source-types`).catch(() => undefined);
    if (answer?.ok && !(await answer.json()).isDemo) return void window.location.reload();
  }
  return UNANSWERED;
}

export function LeaveDemo() {
  const api = useHref("/api/v1");
  const [isLeaving, setLeaving] = useState(false);
  const [error, setError] = useState<string>();
  async function leave() {
    setLeaving(true);
    const failure = await leaveDemo(api).catch(() => UNANSWERED);
    setError(failure);
    setLeaving(failure === undefined);
  }
  const action = (
    <Button variant="primary" disabled={isLeaving} onClick={leave}>
      {isLeaving ? "Opening your catalog…" : "Start my own catalog"}
    </Button>
  );
  return (
    <Card>
      <EmptyState icon={Unplug} title="Your data gets a catalog of its own" action={action}>
        <p>This one is the demo, and real data is never mixed with it. Yours opens at this address.</p>
        <p className="mt-2">
          From then on <code>helios start</code> and the other commands use yours, and{" "}
          <code className="whitespace-nowrap">helios start --demo</code> brings the demo back.
        </p>
      </EmptyState>
      {<FormError error={error} />}
    </Card>
  );
}
