import { BlockList, isIPv6 } from "node:net";

function within(...subnets: [network: string, prefix: number][]): (address: string) => boolean {
  const familyOf = (address: string) => (isIPv6(address) ? "ipv6" : "ipv4");
  const list = new BlockList();
  for (const [network, prefix] of subnets) list.addSubnet(network, prefix, familyOf(network));
  return (address) => list.check(address, familyOf(address));
}

export const isLoopbackAddress = within(["127.0.0.0", 8], ["::1", 128]);

/** Where clouds hand out the machine's own credentials: link-local, or the others of AWS, Google and Alibaba. */
export const isMetadataAddress = within(
  ["169.254.0.0", 16],
  ["fe80::", 10],
  ["fd00:ec2::", 32],
  ["fd20:ce::254", 128],
  ["100.100.100.200", 32],
);
