import { useState } from "react";
import { Labelled } from "#app/ui/index.ts";

export const USUAL_SCHEDULE = "0 */6 * * *";

const PRESETS = [
  { cron: "0 * * * *", title: "Every hour", note: "For schemas that change often" },
  { cron: USUAL_SCHEDULE, title: "Every 6 hours", note: "Suits most sources" },
  { cron: "0 3 * * *", title: "Every night", note: "At 03:00" },
  { cron: "0 3 * * 1", title: "Every week", note: "On Monday at 03:00" },
  { cron: null, title: "On request", note: "From the Crawls page, the API or a command" },
];

const presetOf = (schedule: string | null) => PRESETS.find(({ cron }) => cron === schedule);

export function ScheduleWords({ schedule }: { schedule: string | null }) {
  return presetOf(schedule)?.title ?? <code>{schedule}</code>;
}

interface Props {
  schedule: string | null;
  timeZone: string;
  onChange(schedule: string | null): void;
}

export function SchedulePicker({ schedule, timeZone, onChange }: Props) {
  const [isCustom, setCustom] = useState(!presetOf(schedule));
  const choose = (cron: string | null, custom: boolean) => () => {
    setCustom(custom);
    onChange(cron);
  };
  return (
    <fieldset className="space-y-3">
      <legend className="sr-only">Schedule</legend>
      <div className="grid gap-2 sm:grid-cols-3">
        {PRESETS.map(({ cron, ...words }) => (
          <Choice
            key={words.title}
            {...words}
            checked={!isCustom && cron === schedule}
            onChange={choose(cron, false)}
          />
        ))}
        <Choice
          title="Custom"
          note="A cron expression"
          checked={isCustom}
          onChange={choose(schedule ?? "", true)}
        />
      </div>
      {isCustom && (
        <Labelled label="Cron expression" note="minute, hour, day, month, weekday">
          <input
            required
            className="field max-w-xs font-mono"
            placeholder="30 6 * * 1-5"
            value={schedule ?? ""}
            onChange={(event) => onChange(event.target.value)}
          />
        </Labelled>
      )}
      <p className="text-muted text-xs">Times are in the server's time zone, {timeZone}.</p>
    </fieldset>
  );
}

function Choice({
  title,
  note,
  ...input
}: {
  title: string;
  note: string;
  checked: boolean;
  onChange(): void;
}) {
  return (
    <label className="flex cursor-pointer items-start gap-2.5 rounded-lg border p-3 hover:border-line-strong has-checked:border-accent has-checked:bg-accent-soft">
      <input type="radio" name="schedule" className="mt-1" {...input} />
      <span>
        <span className="block font-medium">{title}</span>
        <span className="block text-muted text-xs">{note}</span>
      </span>
    </label>
  );
}
