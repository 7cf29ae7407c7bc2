#!/usr/bin/env bash
# Saves policy.md in the other formats. Needs pandoc, LibreOffice and Chromium.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
pandoc policy.md --standalone --metadata pagetitle=Rules -o policy.html
pandoc policy.md -o policy.docx
soffice --headless --convert-to pdf --outdir "$work" policy.docx
mv "$work/policy.pdf" libreoffice.pdf
chromium --headless --no-sandbox --no-pdf-header-footer --print-to-pdf=chromium.pdf policy.html
