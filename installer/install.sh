#!/bin/sh
# Installs Migration Workbench for this user, without root.
#
#   ./install.sh [PREFIX]              into PREFIX, by default ~/.local
#   ./install.sh --uninstall [PREFIX]  removes it, and keeps your projects, models and history
set -eu
name=migration-workbench
here=$(cd "$(dirname "$0")" && pwd -P)
fail() { echo "error: $1" >&2; exit 2; }

action=install
[ "${1:-}" != --uninstall ] || { action=uninstall; shift; }
case ${1:-} in -*) fail "There is no option $1. Give a folder to install into, or --uninstall." ;; esac
case $here in */lib/$name) usual=${here%/lib/"$name"} ;; *) usual=$HOME/.local ;; esac
prefix=${1:-$usual}
mkdir -p "$prefix" 2>/dev/null && [ -w "$prefix" ] || fail "Cannot write in $prefix. Give a folder of your own."
prefix=$(cd "$prefix" && pwd -P)
app=$prefix/lib/$name
link=$prefix/bin/workbench
entry=$prefix/share/applications/$name.desktop
icon=$prefix/share/icons/hicolor/scalable/apps/$name.svg
[ ! -e "$app" ] || [ -f "$app/SHA256SUMS" ] || fail "$app is not an installation of the workbench. Move it away."

if [ $action = uninstall ]; then
  [ -e "$app" ] || fail "Nothing is installed in $prefix. Give the folder that you installed into."
  [ "$(readlink "$link")" != "$app/workbench" ] || rm "$link"
  rm -rf "$app" "$entry" "$icon"
  echo "Removed. Your own data is still in ${WORKBENCH_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/$name}."
  exit
fi

[ "$here" != "$app" ] || fail "This is the installed copy. To install again, run the one in the unpacked archive."
[ ! -e "$link" ] || [ "$(readlink "$link")" = "$app/workbench" ] || fail "$link is another program. Give another folder."
(cd "$here" && sha256sum --check --quiet SHA256SUMS) || fail "Some files are damaged. Copy the archive again."
mkdir -p "$prefix/lib" "$prefix/bin" "${entry%/*}" "${icon%/*}"
# An earlier installation stays until the new one is whole.
rm -rf "$app.new"
cp -RP "$here" "$app.new" || { rm -rf "$app.new"; fail "Cannot copy to $prefix. Make room there."; }
rm -rf "$app"
mv "$app.new" "$app"
ln -sf "$app/workbench" "$link"
cp "$app/workbench.svg" "$icon"
quoted=$(printf %s "$link" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
{ grep -v ^Exec= "$app/$name.desktop"; printf 'Exec="%s" gui %%f\n' "$quoted"; } >"$entry"
echo "Installed. Start it from your desktop's menu, or as $link. To remove it, run $app/install.sh --uninstall."
