#!/bin/sh
# Installs Intercoder for this user and starts it. On macOS or Linux, run: sh install.sh
# It needs no Python and no administrator: uv (docs.astral.sh/uv) fetches a Python of its own.
set -eu
PATH="$PATH:$HOME/.local/bin"
if ! command -v uv >/dev/null; then
    echo "Installing uv, which manages Python, from astral.sh."
    curl --proto '=https' -LsSf https://astral.sh/uv/install.sh | sh
fi
uv tool install --python "${UV_PYTHON:-3.12}" --reinstall-package intercoder "$(cd "$(dirname "$0")" && pwd)"
uv tool update-shell >/dev/null 2>&1 || true
echo "Intercoder is installed. Next time, start it by typing intercoder in a new terminal."
exec "$(uv tool dir --bin)/intercoder" "$@"
