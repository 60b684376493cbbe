#!/usr/bin/env bash
# Copies the libraries that package.json pins into the site, with their licences.
# With --check, it fails if the copies differ instead.
set -euo pipefail
cd "$(dirname "$0")"

action=(cp)
[[ ${1:-} != --check ]] || action=(cmp)
while read -r from to; do
  "${action[@]}" "node_modules/$from" "site/vendor/$to"
done <<'FILES'
chart.js/dist/chart.umd.min.js chart.umd.min.js
chart.js/LICENSE.md chart.LICENSE.txt
@kurkle/color/LICENSE kurkle-color.LICENSE.txt
d3/dist/d3.min.js d3.min.js
d3/LICENSE d3.LICENSE.txt
FILES
