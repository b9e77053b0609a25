#!/usr/bin/env bash
# install.sh PREFIX PEER...    installs those of the peers that are missing, from Debian, npm and conda-forge
set -euo pipefail

prefix=$(realpath -m "$1")
packages=$(dirname "$0")/../../../scripts/packages
shift

# need PROGRAM WHAT
need() {
    command -v "$1" >/dev/null || { echo "The race needs $2 to install $peer." >&2; exit 1; }
}

# conda FOLDER PACKAGE...
conda() {
    [ ! -x "$prefix/$1/bin/python" ] || return 0
    need micromamba micromamba
    micromamba create --yes --quiet --prefix "$prefix/$1" --channel conda-forge python=3.12 "${@:2}"
}

for peer in "$@"; do
    case $peer in
    three)
        need npm "Node.js 20 or later, with npm,"
        "$packages" install race-three
        [ -d "$prefix/three/node_modules/puppeteer-core" ] ||
            npm install --prefix "$prefix/three" --no-audit --no-fund --save-exact three@0.188.0 puppeteer-core@24
        ;;
    vtk) conda vtk vtk-base=9.7 ;;
    mujoco | pyrender) conda sensors mujoco-python=3.12 pyrender=0.1.45 ;;
    f3d) "$packages" install race-f3d ;;
    *) echo "There is no peer called $peer." >&2; exit 2 ;;
    esac
done
