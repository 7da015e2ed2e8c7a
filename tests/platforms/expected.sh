#!/usr/bin/env bash
# expected.sh SINTER: writes the inputs of the packages' trials into this folder, and what the host's
# program makes of them.
set -euo pipefail
sinter="$1" here="$(dirname "$0")"

"$sinter" opt -O0 "$here"/shader.{vert,frag} -o .
"$sinter" opt shader.frag.spv -o optimised.spv
"$sinter" opt shader.frag.spv -Os --strip-debug --prune-unused --spec 3=2 -o small.spv
"$sinter" opt shader.frag.spv --uniform count=2 --uniform tint=1,0.5,-0.0,2 -o baked.spv
"$sinter" opt shader.frag.spv --uniform count=2 --guard -o guarded.spv
"$sinter" link shader.{vert,frag}.spv --layout all --json -o linked >linked.json
"$sinter" info --json shader.frag.spv >reflection.json

spirv-dis shader.frag.spv | grep -v Merge | spirv-as --target-env vulkan1.0 - -o gotos.spv
"$sinter" opt gotos.spv --structurize -o structured.spv

# Nested almost as deeply as SPIR-V allows.
{
  echo '#version 450'
  echo 'layout(binding = 0) buffer B { int n[]; }; void main() {'
  printf 'if (n[%d] > 0) { n[0]++;\n' {1..1000}
  printf '%.0s}' {0..1000}
} >deep.comp
"$sinter" opt -O0 deep.comp -o deep.spv
"$sinter" opt deep.spv -o deep-optimised.spv
