#!/bin/sh
# On Debian and Ubuntu, installs the system packages that are missing. Without the right to, prints the line to run.
#   system-packages.sh qt             the libraries that Qt loads
#   system-packages.sh venv PYTHON    what that Python needs to make a virtual environment
set -eu
command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || exit 0

case $1 in
qt)
    purpose="Qt needs"
    wanted="fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libwayland-client0
        libwayland-cursor0 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0
        libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-xfixes0 libxcb-xkb1 libxkbcommon-x11-0"
    ;;
venv)
    purpose="A virtual environment needs"
    "$2" -c 'import ensurepip' 2>/dev/null && exit 0
    wanted=$("$2" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
    ;;
esac

installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

missing=""
for package in $wanted; do
    # Newer releases add t64 to the names of some libraries.
    installed "$package" || installed "${package}t64" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "$purpose these system packages:$missing"
if [ "$(id -u)" = 0 ]; then
    as_root="env"
elif command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }; then
    as_root="sudo env"
else
    as_root=""
fi

if [ -n "$as_root" ]; then
    echo "Installing them with apt-get."
    $as_root apt-get update -qq || true # One unreachable source need not stop the others.
    $as_root DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $missing && exit 0
fi
echo "They could not be installed from here. Run this, or ask an administrator to:" >&2
echo "    sudo apt-get install$missing" >&2
