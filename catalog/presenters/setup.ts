// What an administrator has yet to set up, each with its gain and the command or setting.
import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import { stringify } from "yaml";
import { peopleWithRole, type VisibleCatalog } from "#catalog/access";
import { directoryOf, listDatasets, ofDatasets } from "#catalog/inventory";
import { requireRole } from "#catalog/model/caller.ts";
import { LOGGED_NAMESPACES } from "#catalog/model/systems.ts";
import { listSources, type SourceControls } from "#catalog/sources";
import { areLayersGuessed, labelKeys, labelRulesOf, wholeOf } from "#catalog/store";
import { readLogCoverage, unobservedProjects } from "#catalog/usage";
import { countOf, someOf } from "#catalog/util/format.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY } from "#catalog/util/time.ts";
import { lastBackupAt } from "#db/backup/names.ts";
import { unindexed } from "#db/queries.ts";
import { assets, recordLabels } from "#db/schema/inventory.ts";

export interface SetupStep {
  id: string;
  title: string;
  gain: string;
  /** A command, or a part of the configuration. */
  code: string;
  /** The page of the manual that tells the rest. */
  guide: string;
}

interface Installation {
  catalog: VisibleCatalog;
  sources: SourceControls;
  hasSignIn: boolean;
}

type Check = (installation: Installation) => Omit<SetupStep, "id"> | false;

const ITEMS_SHOWN = 20;
const BACKUP_DAYS = 7;

const yaml = (settings: object) => stringify(settings).trimEnd();

const grant = (role: string) =>
  `gcloud projects add-iam-policy-binding PROJECT \\\n  --member=serviceAccount:CRAWLER --role=roles/${role}`;

const crawledDatasets = ({ db }: VisibleCatalog, where?: SQL) =>
  db
    .select({ id: assets.id })
    .from(assets)
    .where(and(sql`${assets.kind} = 'dataset'`, eq(assets.status, "present"), where))
    .get();

const hasLoggedWarehouse = (catalog: VisibleCatalog) =>
  crawledDatasets(catalog, inArray(unindexed(assets.namespace), LOGGED_NAMESPACES)) !== undefined;

const lacksLog = (catalog: VisibleCatalog, log: string) =>
  hasLoggedWarehouse(catalog) &&
  !readLogCoverage(catalog).some((span) => span.log === log && span.to > span.from);

const LIKE_AN_OWNER =
  /owner|steward|contact|maintainer|responsible|squad|(^|[_-])(team|lead|poc|dri)([_-]|$)/i;

/** Keys with no meaning yet, which sound like one for owners, or whose values are all known people or teams. */
function ownerLikeLabels(catalog: VisibleCatalog): string[] {
  const directory = directoryOf(catalog);
  const namesPeople = (key: string) =>
    wholeOf(catalog)
      .db.selectDistinct({ value: recordLabels.value })
      .from(recordLabels)
      .where(eq(recordLabels.key, key))
      .limit(ITEMS_SHOWN)
      .all()
      .every(({ value }) => directory.knows(directory.match(value, "person").name));
  return labelKeys(catalog)
    .filter((key) => labelRulesOf(catalog).meaningsOfKey(key).length === 0)
    .filter((key) => LIKE_AN_OWNER.test(key) || namesPeople(key))
    .slice(0, ITEMS_SHOWN);
}

const guessedLayers = ofDatasets("guessed layers", (catalog) => {
  const byLayer = groupBy(listDatasets(catalog).map(({ layer, dataset }) => [layer, dataset]));
  const lines = catalog.settings.layers.map(({ name, datasets: usual }) => {
    const datasets = [...new Set(name === "sandbox" ? usual : byLayer.get(name))];
    return `  - name: ${name}\n    datasets: ${JSON.stringify(datasets).replaceAll('","', '", "')}`;
  });
  return ["layers:", ...lines].join("\n");
});

const CHECKS: Record<string, Check> = {
  warehouse: ({ catalog }) =>
    !crawledDatasets(catalog) && {
      title: "Connect the warehouse",
      gain: "So far Helios knows only what your tools declare. A crawl adds what really is there, how fresh it is and where the two differ.",
      code: yaml({ sources: [{ name: "warehouse", type: "bigquery", projects: ["acme-prod"] }] }),
      guide: "guides/bigquery",
    },
  roles({ catalog, sources }) {
    const messages = listSources(catalog, sources).flatMap(
      ({ lastRun }) => lastRun?.problems.map(({ message }) => message) ?? [],
    );
    const roles = [...new Set(messages.flatMap((message) => message.match(/roles\/[\w.]*\w/g) ?? []))];
    return (
      roles.length > 0 && {
        title: "Give the crawler the roles that it lacks",
        gain: `The last crawl left something out for want of ${someOf(roles)}. This command says where to grant each.`,
        code: "helios doctor",
        guide: "guides/bigquery",
      }
    );
  },
  "job-log": ({ catalog }) =>
    lacksLog(catalog, "jobs") && {
      title: "Read the job log",
      gain: "It shows who reads each table, how tables are built, what they cost and which are unused.",
      code: grant("bigquery.resourceViewer"),
      guide: "guides/bigquery",
    },
  "querying-projects"({ catalog }) {
    const projects = unobservedProjects(catalog);
    return (
      projects.length > 0 && {
        title: `Read the jobs of ${countOf(projects.length, "more project")}`,
        gain: `Other logs show that your tables are queried from ${someOf(projects)}. Their own logs add the columns, the lineage and the dashboards. Add this to the source.`,
        code: yaml({ jobLog: { projects: projects.slice(0, ITEMS_SHOWN) } }),
        guide: "guides/bigquery",
      }
    );
  },
  "audit-log": ({ catalog }) =>
    lacksLog(catalog, "audit") && {
      title: "Read the audit log",
      gain: "It shows the readers that no job log has, such as Spark and other companies. Helios drops no table without it.",
      code: grant("logging.privateLogViewer"),
      guide: "guides/audit-log",
    },
  labels({ catalog }) {
    const keys = ownerLikeLabels(catalog);
    return (
      keys.length > 0 && {
        title: "Take owners from more labels",
        gain: `These labels seem to name people or teams: ${someOf(keys)}. Say so, and their tables have owners. Give a label the meaning "ignore" to hear no more of it.`,
        code: yaml({ labels: Object.fromEntries(keys.map((key) => [key, "owner"])) }),
        guide: "guides/ownership",
      }
    );
  },
  layers({ catalog }) {
    return (
      areLayersGuessed(catalog) &&
      listDatasets(catalog).length > 1 && {
        title: "Name your layers",
        gain: "They are guessed from names and lineage, as listed here. Correct the list, and search and the map follow it. It replaces the guess, so use patterns such as raw_* for datasets to come.",
        code: guessedLayers(catalog),
        guide: "guides/conventions",
      }
    );
  },
  "sign-in": ({ hasSignIn }) =>
    !hasSignIn && {
      title: "Let colleagues sign in",
      gain: "So far only this machine can reach the portal. With sign-in, owners edit their own tables and are told of trouble. Put a proxy that adds TLS in front.",
      code: yaml({
        server: {
          host: "0.0.0.0",
          publicUrl: "https://data.example.com",
          proxies: 1,
          signIn: {
            type: "oidc",
            issuer: "https://accounts.google.com",
            clientId: variable("OIDC_CLIENT_ID"),
            clientSecret: variable("OIDC_CLIENT_SECRET"),
            domains: ["example.com"],
          },
        },
        access: { admins: ["you@example.com"] },
      }),
      guide: "guides/sign-in",
    },
  stewards: ({ catalog }) =>
    catalog.settings.access.stewards.length + peopleWithRole(catalog, "steward").length === 0 && {
      title: "Name stewards",
      gain: "They certify tables, define terms, answer suggestions on unowned data and run cleanups. You can also give the role under People.",
      code: yaml({ access: { stewards: ["someone@example.com"] } }),
      guide: "guides/sign-in",
    },
  backups: ({ catalog }) =>
    (lastBackupAt(catalog.dataFolder) ?? 0) < catalog.now() - BACKUP_DAYS * DAY && {
      title: "Back up each day",
      gain: `No backup was made in the last ${BACKUP_DAYS} days. A crawl cannot bring back what people wrote, or usage older than BigQuery's log.`,
      code: "helios backup /mnt/backups/ --keep 14",
      guide: "guides/backup",
    },
};

const variable = (name: string) => `\${${name}}`;

/** Empty until a crawl has found something, since most steps rest on what it finds. */
export function listSetupSteps(installation: Installation): SetupStep[] {
  const { catalog } = installation;
  requireRole(catalog.caller, "admin", "see what is left to set up");
  if (listDatasets(catalog).length === 0) return [];
  return Object.entries(CHECKS).flatMap(([id, check]) => {
    const step = check(installation);
    return step ? { id, ...step } : [];
  });
}
