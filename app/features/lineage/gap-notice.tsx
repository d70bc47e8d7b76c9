import { describeGaps, type LineageGap } from "#catalog/model/lineage-gaps.ts";
import { Notice } from "./toolbar.tsx";

export function GapNotice({ gaps }: { gaps: LineageGap[] }) {
  const lines = describeGaps(gaps);
  if (lines.length === 0) return null;
  return (
    <Notice>
      <details>
        <summary className="cursor-pointer font-medium">This may be incomplete.</summary>
        {lines.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </details>
    </Notice>
  );
}
