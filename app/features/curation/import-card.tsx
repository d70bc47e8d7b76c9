import { type ChangeEvent, type FormEvent, useState } from "react";
import { withParams } from "#app/paths.ts";
import { Banner, Button, buttonClass, Card, FormError, Labelled, Table, Working } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { ImportReport } from "#catalog/curation";
import { NAMES_NO_TABLE, notesOn, problemsIn, STALE_PREVIEW } from "#catalog/model/import-report.ts";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { BeforeAfter } from "./before-after.tsx";

const ROWS_SHOWN = 200;

const isReport = (body: unknown): body is ImportReport =>
  typeof body === "object" && body !== null && "problems" in body;

interface Choices {
  skipMissing?: boolean;
  about?: string;
}

export function ImportCard({ of }: { of: "curation" | "glossary" }) {
  const { send, busy, error } = useApi();
  const [chosen, setChosen] = useState<{ name: string; content: Blob; choices: Choices }>();
  const [report, setReport] = useState<ImportReport>();

  /** Previews the file, or with a preview's code applies it. */
  async function upload(file: NonNullable<typeof chosen>, expect?: string) {
    setChosen(file);
    setReport(undefined);
    const query = withParams("", { ...file.choices, expect, dryRun: !expect || undefined });
    const { body } = await send("POST", `/${of}/import${query}`, file.content);
    if (isReport(body)) setReport(body);
  }

  async function preview({ target }: ChangeEvent<HTMLInputElement>) {
    const file = target.files?.[0];
    if (!file) return;
    // A copy, so that what is applied is what was previewed, even if the file is saved again meanwhile.
    const content = new Blob([await file.arrayBuffer()]);
    target.value = "";
    await upload({ name: file.name, content, choices: {} });
  }

  const previewWith = (choices: Choices) =>
    chosen && upload({ ...chosen, choices: { ...chosen.choices, ...choices } });
  function nameTable(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    void previewWith({ about: String(new FormData(event.currentTarget).get("about")) });
  }

  const canSkip = report && report.missingCount > 0 && !chosen?.choices.skipMissing;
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
          {canSkip && (
            <Button className="ml-auto" onClick={() => previewWith({ skipMissing: true })}>
              Skip {countOf(report.missingCount, "row")} that Helios cannot find
            </Button>
          )}
          {canApply && chosen && (
            <Button variant="primary" className="ml-auto" onClick={() => upload(chosen, report.previewCode)}>
              Apply {countOf(report.changeCount, "change")}
            </Button>
          )}
        </div>
        {report?.stale && <Banner tone="warn" title={STALE_PREVIEW} />}
        {report ? <Outcome report={report} /> : <FormError error={error} />}
        {(error === NAMES_NO_TABLE || chosen?.choices.about !== undefined) && (
          <form onSubmit={nameTable} className="flex flex-wrap items-end gap-3">
            <Labelled label="The file's table">
              <input name="about" required placeholder="dataset.table" className="field w-72 max-w-full" />
            </Labelled>
            <Button type="submit" disabled={busy}>
              Preview
            </Button>
          </form>
        )}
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
        rowKey={({ row, name, column, field }) => [row, name, column, field].join()}
        columns={[
          { header: "Row", numeric: true, className: "w-14", cell: ({ row }) => row },
          {
            header: "Name",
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
