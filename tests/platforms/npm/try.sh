#!/usr/bin/env bash
# try.sh PACKAGE SINTER: installs the packed file in a new project, and uses it in Node and in
# Chromium. It must give what the host's SINTER gives.
set -euo pipefail
package="$(realpath "$1")" sinter="$(realpath "$2")" here="$(cd "$(dirname "$0")" && pwd)"
project="$(mktemp -d)"
trap 'rm -rf "$project"' EXIT
cd "$project"

echo '{ "type": "module" }' >package.json
npm install --silent --offline --no-audit --no-fund "$package"
cp "$here"/*.js .
"$here/../expected.sh" "$sinter"
node run.js
