// Judged from the environment and the mount table alone: Helios asks no metadata server where it runs.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { HeliosError } from "#catalog/util/errors.ts";

/** A variable that each platform sets. Functions also sets Cloud Run's, so it comes first. */
const PLATFORMS = {
  FUNCTION_TARGET: "Cloud Functions",
  GAE_SERVICE: "App Engine",
  GAE_ENV: "App Engine",
  K_SERVICE: "Cloud Run",
  CLOUD_RUN_JOB: "Cloud Run",
  CLOUD_RUN_WORKER_POOL: "Cloud Run",
  AWS_LAMBDA_FUNCTION_NAME: "AWS Lambda",
  DYNO: "Heroku",
};

const BUCKET = /gcsfuse|s3fs|mountpoint-s3|goofys|geesefs|rclone|blobfuse/;

/** Fine for a checkout, the demo and tests, which is why only a deployment is refused these. */
const UNFIT_TO_DEPLOY: [type: RegExp, reason: string][] = [
  [/^(overlay|aufs|fuse\.fuse-overlayfs)$/, "is in a container's own layer, which goes with the container"],
  [/^(tmpfs|ramfs)$/, "is in memory, which a restart empties"],
  [
    /^(nfs4?|cifs|smb3|fuse\.sshfs)$/,
    "is on a network file system, where SQLite's locks cannot be relied on",
  ],
];

const MOUNT_TABLE = "/proc/self/mountinfo";

interface Environment {
  env: NodeJS.ProcessEnv;
  /** In the format of Linux's mountinfo. */
  mountTable: string;
  /** Other machines can reach the portal. */
  isShared: boolean;
}

export function requireSafeStorage(dataFolder: string, { isShared = false } = {}): void {
  const mountTable = existsSync(MOUNT_TABLE) ? readFileSync(MOUNT_TABLE, "utf8") : "";
  const hazard = storageProblemOf(realPlace(resolve(dataFolder)), { env: process.env, mountTable, isShared });
  if (!hazard) return;
  throw new HeliosError(
    "configuration",
    `Helios will not keep its data in ${dataFolder}: it ${hazard}. Put --data on a persistent disk or volume; see docs/guides/deploy.md. If losing the data does not matter, set HELIOS_DISPOSABLE_DATA=1.`,
  );
}

/** Why the folder is unsafe for a catalog, worded to follow "it". */
export function storageProblemOf(
  folder: string,
  { env, mountTable, isShared }: Environment,
): string | undefined {
  if (env.HELIOS_DISPOSABLE_DATA === "1") return undefined;
  const [variable, platform] = Object.entries(PLATFORMS).find(([name]) => env[name]) ?? [];
  if (platform) return `is on ${platform} (${variable} is set), whose storage is ephemeral`;

  const mount = mountOf(folder, mountTable);
  if (!mount) return undefined;
  if (mount.type.startsWith("fuse") && BUCKET.test(`${mount.type} ${mount.source}`))
    return "is in a bucket mounted through FUSE, which lacks the locks that SQLite needs";
  if (!isShared && !env.HELIOS_IMAGE) return undefined;
  if (mount.root.includes("kubernetes.io~empty-dir"))
    return "is in an emptyDir volume, which goes with its pod";
  return UNFIT_TO_DEPLOY.find(([type]) => type.test(mount.type))?.[1];
}

/** The nearest mount above the folder. Of two in one place, the later hides the earlier. */
function mountOf(folder: string, mountTable: string) {
  const mounts = mountTable
    .trim()
    .split("\n")
    .map((line) => {
      const [own = "", fileSystem = ""] = line.split(" - ");
      const [, , , root = "", point = ""] = own.split(" ");
      const [type = "", source = ""] = fileSystem.split(" ");
      // The kernel writes a space as \040.
      const unescaped = point.replace(/\\([0-7]{3})/g, (_, code) =>
        String.fromCharCode(Number.parseInt(code, 8)),
      );
      return { root, point: unescaped.replace(/\/?$/, "/"), type, source };
    });
  const above = mounts.filter(({ point }) => `${folder}/`.startsWith(point));
  return above.sort((a, b) => a.point.length - b.point.length).at(-1);
}

/** With links followed, as far as the folder exists yet. */
const realPlace = (path: string): string =>
  existsSync(path) ? realpathSync(path) : realPlace(dirname(path));
