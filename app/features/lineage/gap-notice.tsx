import { describeGaps, type LineageGap } from "#catalog/model/lineage-gaps.ts";
import { Notice } from "./toolbar.tsx";

export function GapNotice({ gaps }: { gaps: LineageGap[] }) {
  const lines = describeGaps(gaps);
  if (lines.length === 0) return null;
  return (
    <Notice>
      <strong className="font-medium">This may be incomplete.</strong>
      {lines.map((line) => (
        <span key={line} className="block">
          {line}
        </span>
      ))}
    </Notice>
  );
}
