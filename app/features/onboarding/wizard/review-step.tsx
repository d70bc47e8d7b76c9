import type { SerializeFrom } from "@remix-run/node";
import { Card, Labelled } from "#app/ui/index.ts";
import type { previewDefinition, previewVersion } from "#catalog/onboarding";
import { CompatibilityView } from "../compatibility.tsx";
import { DbtFiles } from "../dbt-files.tsx";
import { comparableTimes, type StepProps, type WizardState } from "./state.ts";

export type Preview = SerializeFrom<ReturnType<typeof previewDefinition | typeof previewVersion>>;

const TITLES = {
  incompatible: "This version is not backward compatible",
  compatible: "This version is backward compatible",
};

export function ReviewStep({ preview, ...props }: StepProps & { preview: Preview }) {
  const { draft, plan, change } = props;
  return (
    <div className="space-y-4">
      {"compatible" in preview && (
        <CompatibilityView
          verdict={preview}
          titles={TITLES}
          advice="Go back and keep these columns as they were. For a change that must break its readers, retire the definition and make a new one."
        />
      )}
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <DbtFiles dbt={preview.dbt} />
      </div>
      {draft.source.kind !== "event" && <ComparisonCard {...props} />}
      {draft.existing && (
        <Labelled label="Why this version?" note="Optional">
          <input
            maxLength={2000}
            value={plan.note}
            onChange={({ target }) => change({ note: target.value })}
            className="field"
          />
        </Labelled>
      )}
    </div>
  );
}

function ComparisonCard({ plan: { compare, rows }, change }: StepProps) {
  const set = (part: Partial<WizardState["compare"]>) => change({ compare: { ...compare, ...part } });
  const times = comparableTimes(rows);
  const tolerance = (name: "tolerancePercent" | "toleranceMinutes", isOn: boolean) => (
    <input
      type="number"
      required
      min={0}
      step={name === "tolerancePercent" ? "any" : 1}
      aria-label={name === "tolerancePercent" ? "Tolerance in percent" : "Tolerance in minutes"}
      disabled={!isOn}
      defaultValue={compare[name]}
      onChange={({ target }) => set({ [name]: Number(target.value) })}
      className="field w-20 disabled:opacity-40"
    />
  );
  return (
    <Card
      title="Source against warehouse"
      description="Columns and types are compared after every crawl. These two also run a query on the source."
    >
      <div className="space-y-2 text-[13px]">
        <div className="flex flex-wrap items-center gap-2">
          <label className="flex items-center gap-2">
            <input
              type="checkbox"
              className="size-4"
              checked={compare.rowCount}
              onChange={({ target }) => set({ rowCount: target.checked })}
            />
            Compare row counts
          </label>
          within {tolerance("tolerancePercent", compare.rowCount)} percent
        </div>
        {times.length > 0 && (
          <div className="flex flex-wrap items-center gap-2">
            <label className="flex items-center gap-2">
              Compare the newest
              <select
                value={compare.timestampColumn ?? ""}
                onChange={({ target }) => set({ timestampColumn: target.value || null })}
                className="field"
              >
                <option value="">(no column)</option>
                {times.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
            within {tolerance("toleranceMinutes", compare.timestampColumn !== null)} minutes
          </div>
        )}
      </div>
    </Card>
  );
}
