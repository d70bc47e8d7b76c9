import { Link } from "@remix-run/react";
import { assetPath } from "#app/paths.ts";
import { Banner, Time } from "#app/ui/index.ts";
import type { AssetTrouble } from "#catalog/health";
import { formatNumber } from "#catalog/util/format.ts";
import { LIGHTS } from "./lights.tsx";

/** Open alerts on an asset and on anything upstream of it. */
export function TroubleBanner({ name, trouble: { own, upstream } }: { name: string; trouble: AssetTrouble }) {
  const [worst] = own.items;
  const alerts = [...own.items, ...upstream.items];
  if (alerts.length === 0) return null;
  const more = own.total + upstream.total - alerts.length;
  return (
    <Banner
      tone={LIGHTS[worst?.severity ?? "amber"].tone}
      title={
        worst ? "This may be wrong or out of date" : "Something upstream is failing, so this may be affected"
      }
    >
      <ul>
        {alerts.map(({ id, title, link, since }, index) => (
          <li key={id}>
            {worst && index >= own.items.length && "Upstream: "}
            <Link to={link} className="underline decoration-line-strong underline-offset-2 hover:text-accent">
              {title}
            </Link>{" "}
            (began <Time at={since} />)
          </li>
        ))}
        {more > 0 && (
          <li>
            <Link
              to={assetPath(name, "lineage")}
              className="underline decoration-line-strong underline-offset-2 hover:text-accent"
            >
              and {formatNumber(more)} more
            </Link>
          </li>
        )}
      </ul>
    </Banner>
  );
}
