#!/usr/bin/env bash
# gallery.sh BUILD [FOLDER]    plays every example, and so redraws the pictures in docs/images, or in FOLDER.
set -euo pipefail
examples=$(cd "$(dirname "$0")" && pwd)
out=${2:-$examples/../docs/images}
unset DIORAMA_SERVER

for name in hamlet cube modes crate shader figure passes battlefield; do
    "$1/diorama" run "$examples/$name.diorama" --allow-shaders -o "$out" >/dev/null
done
"$examples/polish_gallery.py" "$out"
