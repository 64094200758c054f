#!/bin/sh
# Checks the JSDoc types of the site's scripts. Needs Node and npm.
set -eu
cd "$(dirname "$0")"
npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error
node_modules/.bin/tsc --project .
