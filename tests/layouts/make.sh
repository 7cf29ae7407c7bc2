#!/usr/bin/env bash
# Saves layouts.html as PDF with two programs, which store a page in different ways. Needs both.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
soffice "-env:UserInstallation=file://$work/office" --headless --convert-to pdf --outdir "$work" layouts.html
mv "$work/layouts.pdf" libreoffice.pdf
flags=(--headless --no-pdf-header-footer --disable-background-networking --disable-component-update)
if [ "$(id -u)" = 0 ]; then flags+=(--no-sandbox); fi
chromium "${flags[@]}" --user-data-dir="$work/browser" --print-to-pdf=chromium.pdf layouts.html
