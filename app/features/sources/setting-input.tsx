import clsx from "clsx";
import { FolderOpen, KeyRound } from "lucide-react";
import { type ChangeEvent, type ReactNode, useId } from "react";
import { ErrorLine } from "#app/ui/index.ts";
import type { SettingField } from "#catalog/sources";
import { textOf } from "./form-values.ts";

interface Props {
  field: SettingField;
  value: string;
  fault: string | undefined;
  variables: string[];
  onChange(value: string): void;
  children?: ReactNode;
}

const HOW_TO_TYPE: Partial<Record<SettingField["kind"], string>> = {
  list: "One to a line.",
  map: "One to a line, as name = value.",
};

export function SettingInput({ field, value, fault, variables, onChange, children }: Props) {
  const id = useId();
  const { kind, title, description, required, secret } = field;
  const Icon = secret ? KeyRound : FolderOpen;
  const options = optionsOf(field, variables, value);
  const control = {
    id,
    name: field.key,
    value,
    "aria-required": required,
    "aria-invalid": fault !== undefined,
    "aria-describedby": `${id}-about`,
    className: clsx("field w-full scroll-my-24", fault && "border-bad"),
    onChange: (event: ChangeEvent<{ value: string } & Element>) => onChange(event.target.value),
  };
  const typed = {
    ...control,
    placeholder: textOf(field, field.default),
    spellCheck: false,
    autoComplete: "off",
  };

  return (
    <div className="min-w-0 space-y-1">
      <div className="flex items-center gap-1.5 text-[13px]">
        <label htmlFor={id} className="font-medium">
          {title}
        </label>
        {required && <span className="text-muted text-xs">required</span>}
        {kind === "variable" && (
          <span className="ml-auto flex items-center gap-1 text-muted text-xs">
            <Icon aria-hidden className="size-3" /> from a variable
          </span>
        )}
      </div>
      {options ? (
        <select {...control}>
          {options.map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      ) : HOW_TO_TYPE[kind] ? (
        <textarea {...typed} rows={2} className={clsx(control.className, "block")} />
      ) : (
        <input {...typed} inputMode={kind === "number" ? "decimal" : undefined} />
      )}
      <div id={`${id}-about`}>
        <ErrorLine error={fault && `${title} ${fault}.`} />
        <p className="text-muted text-xs">
          {description} {HOW_TO_TYPE[kind]}
        </p>
      </div>
      {children}
    </div>
  );
}

/** Variables are chosen and not typed, so that no secret is ever pasted into the page. */
function optionsOf(field: SettingField, variables: string[], value: string): string[][] | undefined {
  const usual = (label?: string) => ["", label ? `Default (${label})` : "Default"];
  switch (field.kind) {
    case "variable":
      return [
        ["", variables.length === 0 ? "No variable is set" : field.required ? "Choose a variable" : "None"],
        ...variables.map((name) => [name, name]),
        ...(value && !variables.includes(value) ? [[value, `${value} (not set)`]] : []),
      ];
    case "choice":
      return [
        usual(textOf(field, field.default)),
        ...(field.choices ?? []).map((choice) => [choice, choice]),
      ];
    case "boolean":
      return [usual({ true: "yes", false: "no" }[String(field.default)]), ["true", "Yes"], ["false", "No"]];
    default:
      return undefined;
  }
}
