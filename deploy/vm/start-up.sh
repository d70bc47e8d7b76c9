#!/usr/bin/env bash
# Runs as root at every boot: mounts the data disk, formatting it only if it is blank, and installs Docker.
set -euo pipefail

disk=/dev/disk/by-id/google-helios-data
if ! grep -q "^$disk " /etc/fstab; then
  test -b "$disk"
  # Unlike a failure to read the disk, finding nothing on it is no error here.
  contents=$(wipefs --no-act "$disk")
  if [ -z "$contents" ]; then mkfs.ext4 -m 0 "$disk"; fi
  mkdir -p /mnt/helios
  echo "$disk /mnt/helios ext4 discard,defaults,nofail 0 2" >>/etc/fstab
  systemctl daemon-reload
fi
mountpoint -q /mnt/helios || mount /mnt/helios
# The image runs as user 1000.
install -d -o 1000 -g 1000 -m 700 /mnt/helios/data

if ! command -v docker >/dev/null; then
  mkdir -p /etc/systemd/system/docker.service.d
  printf '[Unit]\nRequiresMountsFor=/mnt/helios\n' >/etc/systemd/system/docker.service.d/data-disk.conf
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y git docker.io docker-cli docker-buildx docker-compose
fi
