#!/usr/bin/env bash
# Builds dist/*.deb and dist/*.tar.gz. MODEL names GGUF files to bundle, parted by colons, in place of those in models/.
set -euo pipefail
cd "$(dirname "$0")/.."
work=build/installer
pip=("$work/venv/bin/python" -m pip --quiet --disable-pip-version-check)

"$work/venv/bin/python" -c 'import pip, sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null ||
  "${PYTHON:-python3}" -m venv --clear "$work/venv"

# A wheel in pip's cache was built for this machine's own processor, and would crash on others.
llama=$(grep llama_cpp_python constraints.txt)
if ! compgen -G "$work/wheels/${llama/==/-}-*.whl" >/dev/null; then
  echo "Compiling llama.cpp for the baseline processor, which takes several minutes."
  baseline=("-DCMAKE_PROJECT_INCLUDE='$PWD/native/llama.cmake'" -DGGML_NATIVE=OFF)
  [[ $(uname -m) != x86_64 ]] || baseline+=(-DGGML_{SSE42,AVX,AVX2,BMI2,FMA,F16C}=ON)
  CMAKE_ARGS="${baseline[*]}" "${pip[@]}" wheel --no-cache-dir --no-deps --no-binary llama-cpp-python -w "$work/wheels" "$llama"
fi
"${pip[@]}" install --constraint constraints.txt "$work/wheels/${llama/==/-}"-*.whl --editable '.[model,installer]'
npm install --silent --no-package-lock --no-audit --no-fund --prefix resources/tools
PATH="$PWD/$work/venv/bin:$PATH" python installer/assemble.py "$work"
