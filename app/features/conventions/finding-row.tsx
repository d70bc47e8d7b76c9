import type { SerializeFrom } from "@remix-run/node";
import { ApiForm, Badge, Button, DraftWarning, FormError, Time } from "#app/ui/index.ts";
import { apiPath, useApi } from "#app/use-api.ts";
import type { listConventionFindings } from "#catalog/conventions";
import { AssetLink } from "../asset/asset-link.tsx";

type Finding = SerializeFrom<ReturnType<typeof listConventionFindings>>["items"][number];

export function FindingRow({ finding }: { finding: Finding }) {
  const { key, severity, title, asset, subject, file, message, advice, waiver, mayWaive } = finding;
  const { send, error } = useApi();
  return (
    <li className="wrap-anywhere space-y-1 px-4 py-3 text-[13px]">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {asset ? <AssetLink asset={asset} /> : <span className="font-medium font-mono">{subject}</span>}
        <Badge tone={waiver ? "neutral" : severity === "error" ? "bad" : "warn"}>
          {severity === "error" ? "Error" : "Warning"}
        </Badge>
        <span className="text-muted">{title}</span>
      </div>
      <p>
        {message} <span className="text-muted">{advice}</span>
      </p>
      <ApiForm
        onSubmit={(fields) => send(waiver ? "DELETE" : "PUT", apiPath`/conventions/${key}/waiver`, fields)}
        className="flex flex-wrap items-start gap-x-4 gap-y-1 text-muted text-xs"
      >
        {file && <code>{file}</code>}
        {waiver && (
          <p>
            Waived by {waiver.by} <Time at={waiver.at} />: {waiver.reason}{" "}
            {mayWaive && (
              <button type="submit" className="link">
                Withdraw
              </button>
            )}
          </p>
        )}
        {mayWaive && !waiver && (
          <details className="open:w-full">
            <summary className="hover:text-ink">Waive</summary>
            <div className="mt-1 flex gap-2">
              <input
                name="reason"
                required
                maxLength={1000}
                aria-label={`Why ${subject} may break this rule`}
                placeholder="Why is this fine here?"
                className="field min-w-0 flex-1"
              />
              <Button type="submit">Waive</Button>
            </div>
          </details>
        )}
        <DraftWarning />
      </ApiForm>
      <FormError error={error} />
    </li>
  );
}
