import clsx from "clsx";
import { Check } from "lucide-react";

/** Those before `current` are done. */
export function Steps({ steps, current }: { steps: readonly string[]; current: number }) {
  return (
    <ol aria-label="Steps" className="flex items-center gap-3 text-[13px]">
      {steps.map((step, index) => (
        <li
          key={step}
          aria-current={index === current ? "step" : undefined}
          className="flex not-last:grow items-center gap-2 not-last:after:ml-1 not-last:after:h-px not-last:after:grow not-last:after:bg-line-strong"
        >
          <span
            className={clsx(
              "flex size-6 shrink-0 items-center justify-center rounded-full font-medium text-xs",
              index < current && "bg-accent-soft text-accent",
              index === current && "bg-accent text-on-accent",
              index > current && "border border-line-strong text-muted",
            )}
          >
            {index < current ? <Check role="img" aria-label="Done" className="size-3.5" /> : index + 1}
          </span>
          <span className={index === current ? "font-medium" : "text-muted max-sm:sr-only"}>{step}</span>
        </li>
      ))}
    </ol>
  );
}
