#!/usr/bin/env bash
# Run once by Gradescope, when it builds the image.
set -euo pipefail
source="${AUTOGRADER:-/autograder}/source"

if ! { command -v gcc && command -v g++ && python3 -c "import ensurepip"; } >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y build-essential python3 python3-venv
fi
read -ra packages <"$source/packages.txt" || true
if [ ${#packages[@]} -gt 0 ] && ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y "${packages[@]}"
fi
python3 -m venv "$source/.venv"
"$source/.venv/bin/pip" install --quiet -r "$source/terminal-grader-requirements.txt"
