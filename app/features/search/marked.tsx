import { Fragment } from "react";
import type { Highlighted, Hit } from "#catalog/search";

export function Marked({ value: { text, marks } }: { value: Highlighted }) {
  return (
    <>
      {marks.map(([start, end], at) => (
        <Fragment key={start}>
          {text.slice(marks[at - 1]?.[1] ?? 0, start)}
          <mark>{text.slice(start, end)}</mark>
        </Fragment>
      ))}
      {text.slice(marks.at(-1)?.[1] ?? 0)}
    </>
  );
}

export function MarkedName({ hit: { kind, why } }: { hit: Hit }) {
  return (
    <span className="wrap-anywhere min-w-0 font-mono text-[13px]">
      {kind !== "dataset" && (
        <span className="text-muted">
          <Marked value={why.dataset} />.<wbr />
        </span>
      )}
      <span className="font-semibold">
        <Marked value={why.name} />
      </span>
    </span>
  );
}
