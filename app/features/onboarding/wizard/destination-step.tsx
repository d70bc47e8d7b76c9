import { Badge, Card, Labelled, Table } from "#app/ui/index.ts";
import { countOf } from "#catalog/util/format.ts";
import { OwnerInput } from "../../curation/list-input.tsx";
import type { StepProps } from "./state.ts";

const FIELDS_SHOWN = 100;

export function DestinationStep({ draft, plan, change }: StepProps) {
  const { fields, primaryKey, existing } = draft;
  const tableInput = (name: "destination" | "rawTable") => (
    <input
      required={name === "destination"}
      disabled={existing !== null}
      placeholder="project.dataset.table"
      spellCheck={false}
      value={plan[name]}
      onChange={({ target }) => change({ [name]: target.value })}
      className="field font-mono text-[13px] disabled:text-muted"
    />
  );
  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      <Card title="Who answers for it, and where it goes">
        <div className="space-y-3">
          <Labelled isGroup label="Owner" note="A person or team">
            <OwnerInput required label="Owner" initial={plan.owner} onChange={(owner) => change({ owner })} />
          </Labelled>
          <Labelled label="Destination" note="The table that people query, built by dbt">
            {tableInput("destination")}
          </Labelled>
          <Labelled label="Raw table" note="Where the ingestion tool puts the rows">
            {tableInput("rawTable")}
          </Labelled>
          <Labelled label="Description" note="Optional">
            <textarea
              rows={3}
              value={plan.description}
              onChange={({ target }) => change({ description: target.value })}
              className="field"
            />
          </Labelled>
        </div>
      </Card>
      <Card
        flush
        title={`The source has ${countOf(fields.length, "field")}`}
        description={
          fields.length > FIELDS_SHOWN && `These are the first ${FIELDS_SHOWN}. The next step has them all.`
        }
      >
        <Table
          label="The source's schema"
          rows={fields.slice(0, FIELDS_SHOWN)}
          rowKey={({ path }) => path}
          columns={[
            {
              header: "Field",
              className: "wrap-anywhere",
              cell: ({ path, description }) => (
                <>
                  <span className="font-medium font-mono">{path}</span>{" "}
                  {primaryKey.includes(path) && <Badge>Key</Badge>}
                  <p className="text-muted text-xs">{description}</p>
                </>
              ),
            },
            {
              header: "Type",
              className: "wrap-anywhere font-mono text-muted",
              cell: ({ type, required }) => (required ? `${type} not null` : type),
            },
          ]}
        />
      </Card>
    </div>
  );
}
