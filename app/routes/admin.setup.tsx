import { useLoaderData } from "@remix-run/react";
import { CircleCheck } from "lucide-react";
import { Card, CopyButton, EmptyState } from "#app/ui/index.ts";
import { listSetupSteps } from "#catalog/presenters";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, sources, server }) => ({
  steps: listSetupSteps({ catalog, sources, hasSignIn: server.signIn !== undefined }),
}));

export const meta = pageTitle("Setup");

export default function Setup() {
  const { steps } = useLoaderData<typeof loader>();
  return (
    <Card
      flush
      title="Left to set up"
      description="Settings go in the configuration file, and hold once Helios is started again."
    >
      {steps.length === 0 && (
        <EmptyState icon={CircleCheck} title="Nothing to suggest">
          After each crawl, this lists the logs, roles and settings that would give better answers.
        </EmptyState>
      )}
      <ul className="divide-y">
        {steps.map(({ id, title, gain, code, guide }) => (
          <li key={id} className="grid gap-3 p-4 text-[13px] md:grid-cols-2">
            <div className="min-w-0 space-y-1">
              <h3 className="font-semibold text-sm">{title}</h3>
              <p className="wrap-anywhere text-muted">{gain}</p>
              <p className="text-muted text-xs">
                More in <code>docs/{guide}.md</code>
              </p>
            </div>
            <div className="flex min-w-0 items-start gap-2 self-start rounded-md bg-sunken p-3">
              <pre className="wrap-anywhere min-w-0 grow whitespace-pre-wrap text-xs">{code}</pre>
              <CopyButton text={code} label="Copy" />
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
