import { type ChangeEvent, useState } from "react";
import { Banner, Button, buttonClass, Card, FormError, Table, Working } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { ImportReport } from "#catalog/curation";
import { notesOn, problemsIn, STALE_PREVIEW } from "#catalog/model/import-report.ts";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { BeforeAfter } from "./before-after.tsx";

const ROWS_SHOWN = 200;

const isReport = (body: unknown): body is ImportReport =>
  typeof body === "object" && body !== null && "problems" in body;

export function ImportCard() {
  const { send, busy, error } = useApi();
  const [chosen, setChosen] = useState<{ name: string; content: Blob }>();
  const [report, setReport] = useState<ImportReport>();

  async function upload(content: Blob, query: string) {
    setReport(undefined);
    const { body } = await send("POST", `/curation/import?${query}`, content);
    if (isReport(body)) setReport(body);
  }

  async function preview({ target }: ChangeEvent<HTMLInputElement>) {
    const file = target.files?.[0];
    if (!file) return;
    // A copy, so that what is applied is what was previewed, even if the file is saved again meanwhile.
    const content = new Blob([await file.arrayBuffer()]);
    target.value = "";
    setChosen({ name: file.name, content });
    await upload(content, "dryRun=true");
  }

  const canApply = report && !report.applied && report.problemCount === 0 && report.changeCount > 0;
  return (
    <Card flush title="Import" description="You see the changes first. A file applies wholly or not at all.">
      <div className="space-y-3 p-4">
        <div className="flex flex-wrap items-center gap-3 text-[13px]">
          <label
            className={buttonClass({
              className: "cursor-pointer outline-accent has-focus-visible:outline-2",
            })}
          >
            Choose a CSV file
            <input
              type="file"
              accept=".csv,.tsv,.txt,text/csv"
              disabled={busy}
              onChange={preview}
              className="sr-only"
            />
          </label>
          <span className="wrap-anywhere text-muted">{chosen?.name}</span>
          {busy && <Working>Working through the file…</Working>}
          {canApply && chosen && (
            <Button
              variant="primary"
              className="ml-auto"
              onClick={() => upload(chosen.content, `expect=${report.previewCode}`)}
            >
              Apply {countOf(report.changeCount, "change")}
            </Button>
          )}
        </div>
        {report?.stale && <Banner tone="warn" title={STALE_PREVIEW} />}
        {report ? <Outcome report={report} /> : <FormError error={error} />}
      </div>
      {canApply && <Changes report={report} />}
    </Card>
  );
}

function Outcome({ report }: { report: ImportReport }) {
  const { applied, changeCount, problemCount, rows } = report;
  const [refusal, ...problems] = problemsIn(report, ROWS_SHOWN);
  const changes = changeCount > 0 ? countOf(changeCount, "change") : "No changes";
  const summary = applied
    ? `Applied ${countOf(changeCount, "change")}`
    : `${changes} in ${countOf(rows, "row")}`;
  return (
    <Banner
      tone={problemCount > 0 ? "bad" : applied ? "good" : "info"}
      title={problemCount > 0 ? refusal : summary}
    >
      <ul className="space-y-0.5 text-[13px]">
        {[...new Set(problemCount > 0 ? problems : notesOn(report))].map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </Banner>
  );
}

function Changes({ report: { changes, changeCount } }: { report: ImportReport }) {
  return (
    <div className="border-t">
      <Table
        label="Changes"
        rows={changes.slice(0, ROWS_SHOWN)}
        rowKey={({ row, field }) => `${row} ${field}`}
        columns={[
          { header: "Row", numeric: true, className: "w-14", cell: ({ row }) => row },
          {
            header: "Asset or column",
            className: "w-1/3",
            cell: ({ name, column }) => (
              <span className="wrap-anywhere font-mono">
                {name} <span className="block font-medium">{column}</span>
              </span>
            ),
          },
          { header: "Field", wideOnly: true, className: "w-28", cell: ({ field }) => field },
          { header: "Change", cell: ({ before, after }) => <BeforeAfter before={before} after={after} /> },
        ]}
      />
      {changeCount > ROWS_SHOWN && (
        <p className="border-t px-4 py-2 text-muted text-xs">
          …and {formatNumber(changeCount - ROWS_SHOWN)} more.
        </p>
      )}
    </div>
  );
}
