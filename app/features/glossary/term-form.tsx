import { useNavigate } from "@remix-run/react";
import { type ComponentProps, type ReactNode, useId } from "react";
import {
  ApiForm,
  Button,
  ButtonLink,
  Card,
  DraftWarning,
  type Fields,
  FormError,
  Labelled,
} from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { Term } from "#catalog/glossary";
import { termPath } from "#catalog/model/paths.ts";
import { FIELD_TEXT } from "#catalog/model/terms.ts";
import { splitList } from "#catalog/util/split-list.ts";
import { OwnerInput } from "../curation/list-input.tsx";

interface TermFormProps {
  /** As it was when editing began. Absent for a new term. */
  term?: Term;
  submitLabel: string;
  /** The revision whose conflicting changes were shown to the editor. Saving may overwrite them. */
  overrules?: number;
  /** Shown above the buttons. */
  children?: ReactNode;
}

export function TermForm({ term, submitLabel, overrules, children }: TermFormProps) {
  const { send, pending, error } = useApi();
  const navigate = useNavigate();
  async function save({
    synonyms = "",
    links = "",
    dashboardTitle = "",
    dashboardUrl = "",
    owner,
    ...plain
  }: Fields) {
    const [title, url] = [dashboardTitle.trim(), dashboardUrl.trim()];
    const dashboard = title || url ? { title: title || "Dashboard", url } : null;
    // An owner who stays is not asked about again.
    const body = {
      ...plain,
      ...(owner !== current("owner") && { owner }),
      synonyms: splitList(synonyms),
      links: splitList(links),
      dashboard,
    };
    const answer = await (term
      ? send<Term>("PATCH", `/terms/${term.id}`, { ...body, seen: term.revision, overrules })
      : send<Term>("POST", "/terms", body));
    if (answer.ok) navigate(termPath(answer.body.id));
  }
  const current = (field: keyof typeof FIELD_TEXT) => term && FIELD_TEXT[field].of(term);
  return (
    <Card className="max-w-3xl">
      <ApiForm onSubmit={save} className="space-y-4">
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Name" name="name" defaultValue={term?.name} required maxLength={100} />
          <Field
            label="Synonyms"
            name="synonyms"
            defaultValue={current("synonyms")}
            hint="Separated by commas. Search knows them all."
          />
        </div>
        <Field
          label="Definition"
          name="definition"
          defaultValue={term?.definition}
          required
          rows={7}
          hint="In Markdown. Say what counts, what does not, and over which period."
        />
        <DraftWarning />
        <Labelled isGroup label="Owner" note="A person or team, who can then edit the term">
          <OwnerInput label="Owner" name="owner" initial={current("owner")} />
        </Labelled>
        <Field
          label="Official columns and tables"
          name="links"
          defaultValue={current("links")}
          rows={3}
          spellCheck={false}
          placeholder="dataset.table.column"
          hint="One on each line, the most important first."
        />
        <div className="grid gap-4 sm:grid-cols-2">
          <Field
            label="Dashboard title"
            name="dashboardTitle"
            defaultValue={term?.dashboard?.title}
            maxLength={200}
          />
          <Field
            label="Dashboard address"
            name="dashboardUrl"
            type="url"
            defaultValue={term?.dashboard?.url}
            placeholder="https://"
          />
        </div>
        <FormError error={error} />
        {children}
        <div className="flex gap-2">
          <Button type="submit" variant="primary" disabled={pending}>
            {submitLabel}
          </Button>
          <ButtonLink variant="quiet" to={term ? termPath(term.id) : "/glossary"}>
            Cancel
          </ButtonLink>
        </div>
      </ApiForm>
    </Card>
  );
}

type FieldProps = { label: string; hint?: string; rows?: number } & Pick<
  ComponentProps<"input">,
  "name" | "type" | "defaultValue" | "required" | "maxLength" | "placeholder" | "spellCheck"
>;

function Field({ label, hint, ...props }: FieldProps) {
  const id = useId();
  const Control = props.rows ? "textarea" : "input";
  return (
    <div>
      <label htmlFor={id} className="font-medium text-[13px]">
        {label}
      </label>
      <Control
        {...props}
        id={id}
        aria-describedby={hint && `${id}-hint`}
        autoComplete="off"
        className="field mt-1 block w-full"
      />
      {hint && (
        <p id={`${id}-hint`} className="mt-1 text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
