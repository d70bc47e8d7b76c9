import { useState } from "react";
import { Labelled, Modal } from "#app/ui/index.ts";
import { apiPath, changedFields, useApi } from "#app/use-api.ts";
import type { Owner } from "#catalog/model/asset.ts";
import type { Domain } from "#catalog/model/domains.ts";
import { OwnerInput } from "../curation/list-input.tsx";

/** What the form starts from. With a `key`, it edits that domain. */
export interface DomainDraft {
  key?: string;
  name?: string;
  description?: string;
  owner?: Owner | null;
  datasets?: string[];
}

export function DomainForm({ draft, onClose }: { draft: DomainDraft; onClose(): void }) {
  const { send, busy, error } = useApi();
  const { key, name = "", description = "", owner, datasets = [] } = draft;
  const [opened] = useState({ name, description, owner: owner?.name ?? "", datasets });

  async function save(form: FormData) {
    const text = (field: string) => String(form.get(field) ?? "").trim();
    const typed = {
      name: text("name"),
      description: text("description"),
      owner: text("owner"),
      datasets: text("datasets").match(/[^\s,;]+/g) ?? [],
    };
    const answer = await (key
      ? send<Domain>("PATCH", apiPath`/domains/${key}`, changedFields(opened, typed))
      : send<Domain>("POST", "/domains", typed));
    if (answer.ok) onClose();
  }

  return (
    <Modal
      title={key ? `Edit ${opened.name}` : "New domain"}
      submit="Save"
      {...{ busy, error }}
      onSubmit={save}
      onCancel={onClose}
    >
      <Labelled label="Name">
        <input
          name="name"
          required
          maxLength={100}
          defaultValue={name}
          autoComplete="off"
          className="field"
        />
      </Labelled>
      <Labelled label="Description">
        <textarea name="description" rows={2} maxLength={500} defaultValue={description} className="field" />
      </Labelled>
      <Labelled isGroup label="Owner" note="A person or team, who can then edit the domain">
        <OwnerInput label="Owner" name="owner" initial={opened.owner} />
      </Labelled>
      <Labelled label="Datasets" note="One name or pattern on each line">
        <textarea
          name="datasets"
          rows={4}
          spellCheck={false}
          placeholder={"finance\nbilling_*"}
          defaultValue={datasets.join("\n")}
          className="field font-mono"
        />
      </Labelled>
      <p className="text-muted text-xs">A dataset can also join by a label, or on its own page.</p>
    </Modal>
  );
}
