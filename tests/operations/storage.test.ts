import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { storageProblemOf } from "#cli/storage.ts";
import { projectWith, runHelios } from "#tests/support/helios.ts";

const mountTable = `
1 0 0:50 / / rw,relatime master:1 - overlay overlay rw,lowerdir=/l,upperdir=/u
2 1 8:16 /volumes/data /data rw - ext4 /dev/sdb rw
3 1 0:51 / /tmp rw - tmpfs tmpfs rw
4 1 0:52 / /mnt/my\\040bucket rw shared:2 - fuse.gcsfuse acme-bucket rw
5 1 0:53 / /mnt/s3 rw - fuse mountpoint-s3 rw
6 1 0:54 / /home rw - nfs4 files:/home rw
7 1 8:1 /var/lib/kubelet/pods/1/volumes/kubernetes.io~empty-dir/data /scratch rw - ext4 /dev/sda1 rw
8 1 0:55 / /work rw - fuse.grpcfuse grpcfuse rw
9 1 0:56 / /covered rw - tmpfs tmpfs rw
10 9 8:32 / /covered rw - xfs /dev/sdc rw
`;
const hazard = (folder, more = {}) =>
  storageProblemOf(folder, { env: {}, mountTable, isShared: false, ...more });

test.each([
  ["/app/.helios", "container's own layer"],
  ["/database", "container's own layer"],
  ["/tmp/data", "in memory"],
  ["/home/ana/.helios", "network file system"],
  ["/scratch", "emptyDir"],
])("%s will do for a checkout, but not for a shared portal or the image", (folder, reason) => {
  expect(hazard(folder)).toBeUndefined();
  expect(hazard(folder, { isShared: true })).toContain(reason);
  expect(hazard(folder, { env: { HELIOS_IMAGE: "1" } })).toContain(reason);
});

test.each(["/data", "/data/demo", "/work/.helios", "/covered/helios"])("%s is taken for a disk", (folder) => {
  expect(hazard(folder, { isShared: true })).toBeUndefined();
});

test.each(["/mnt/my bucket/helios", "/mnt/s3"])("the bucket at %s is always refused", (folder) => {
  expect(hazard(folder)).toContain("bucket");
});

test.each([
  [{ K_SERVICE: "helios" }, "Cloud Run"],
  [{ CLOUD_RUN_JOB: "crawl" }, "Cloud Run"],
  [{ K_SERVICE: "helios", FUNCTION_TARGET: "main" }, "Cloud Functions"],
  [{ GAE_SERVICE: "default" }, "App Engine"],
  [{ AWS_LAMBDA_FUNCTION_NAME: "helios" }, "AWS Lambda"],
  [{ DYNO: "web.1" }, "Heroku"],
])("%j is refused whatever is mounted, unless the data is disposable", (env, platform) => {
  expect(hazard("/data", { env })).toContain(platform);
  expect(hazard("/data", { env: { ...env, HELIOS_DISPOSABLE_DATA: "1" } })).toBeUndefined();
});

test("a system with no mount table is not refused", () => {
  expect(hazard("C:\\helios", { mountTable: "", isShared: true })).toBeUndefined();
});

test.each([["start"], ["crawl"], ["restore", "helios.yaml"]])(
  "%s refuses before it writes anything",
  async (...args) => {
    const cwd = projectWith({ sources: [] });
    expect(await runHelios(args, { cwd, env: { DYNO: "web.1" } })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("it is on Heroku (DYNO is set)"),
    });
    expect(existsSync(join(cwd, ".helios"))).toBe(false);
  },
);
