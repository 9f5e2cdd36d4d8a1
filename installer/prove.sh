#!/usr/bin/env bash
# Installs what `make installer` built in a minimal Debian with no network, and does a migration there as a plain user.
# Needs root, debootstrap and iproute2, and a bundled model. MIRROR names the Debian mirror for making the root.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD/build/installer/debian
space=workbench-proof-$$

if [[ ! -x $root/usr/bin/Xvfb ]]; then
  # What any desktop has, and a display. No Python, no Node and no compiler.
  debootstrap --variant=minbase --include=xvfb,xdotool,libegl1,libgl1,fontconfig-config,fonts-dejavu-core \
    "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$root" ${MIRROR:+"$MIRROR"} >"$root.log"
  chroot "$root" useradd --create-home --uid 1234 user
fi
rm -rf "$root/home/user" "$root/media/carried"
install -d -o 1234 -g 1234 "$root/home/user"
install -d "$root/media/carried"
install -m 644 dist/*.deb dist/*.tar.gz dist/SHA256SUMS installer/journey.sh "$root/media/carried"

ip netns add "$space"
trap 'ip netns delete "$space"' EXIT
ip -n "$space" link set lo up
# `ip netns exec` has mounts of its own, so this one ends with the command.
inside() {
  ip netns exec "$space" sh -c 'mount -t proc proc "$0/proc" && exec chroot --userspec="$1" "$0" \
    env -i HOME=/home/user PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 bash -euc "$2"' "$root" "$@"
}

inside 1234:1234 'cd /media/carried && sha256sum --check SHA256SUMS && ! command -v python3 node cc
  echo "Network interfaces: $(tail -n +3 /proc/net/dev | cut -d: -f1 | xargs)"'

echo "== The tarball, without root"
inside 1234:1234 'cd && tar xf /media/carried/*.tar.gz && migration-workbench/install.sh && rm -r migration-workbench
  PATH=~/.local/bin:$PATH bash /media/carried/journey.sh ~/.local/lib/migration-workbench
  ~/.local/lib/migration-workbench/install.sh --uninstall
  test -s ~/.local/share/migration-workbench/corpus
  test -z "$(find ~/.local ! -type d ! -path "*/share/migration-workbench/*")"'

echo "== The .deb"
inside 0:0 'dpkg --install /media/carried/*.deb && dpkg --verify migration-workbench'
inside 1234:1234 'bash /media/carried/journey.sh /opt/migration-workbench'
inside 0:0 'dpkg --purge migration-workbench && test ! -e /opt/migration-workbench'
echo "All of it works."
