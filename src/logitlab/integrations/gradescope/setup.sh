#!/usr/bin/env bash
# Gradescope runs this once, to build the image. It installs the kit where an unprivileged user can read it.
set -euo pipefail
umask 022
source="$(cd "$(dirname "$0")" && pwd)"
runtime="$(dirname "$source")/runtime"

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    apt-get install -y python3-pip libseccomp2
fi
python3 -m pip install --quiet --target "$runtime/uv" 'uv<1'

# uv fetches this version of Python if the image lacks it. One in root's home would be closed to students' code.
export UV_PYTHON_INSTALL_DIR="$runtime/python" UV_NO_CONFIG=1 UV_LINK_MODE=copy
env -u VIRTUAL_ENV PATH=/usr/local/bin:/usr/bin:/bin \
    "$runtime/uv/bin/uv" venv --quiet --python "$(cat "$source/python-version")" "$runtime/venv"
python="$runtime/venv/bin/python"
"$runtime/uv/bin/uv" pip install --quiet --compile-bytecode --python "$python" -r "$source/requirements.txt"

packages="$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
cp -r --no-preserve=mode "$source/kit/." "$packages"
"$python" -m compileall -q "$packages/logitlab"

# The course's [environment], with the versions that it had where this zip was built.
if [ -f "$source/environment.txt" ]; then
    env -u VIRTUAL_ENV PATH=/usr/local/bin:/usr/bin:/bin LOGITLAB_CACHE="$runtime" UV_CONSTRAINT="$source/environment.txt" \
        "$python" -P -m logitlab.integrations.gradescope.preparing "$source/course"
fi
