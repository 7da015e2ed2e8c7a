#!/bin/bash
# Calls sinter-opt in the ways that build scripts call spirv-opt, and checks what comes out.
#
# Usage: habits.sh PROGRAM, with glslangValidator, spirv-val and spirv-dis on the PATH.
set -euo pipefail

program=$(realpath "$(command -v "${1:?usage: habits.sh PROGRAM}")")
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

habit="compiling the inputs"
fail() {
  echo "habits.sh: $habit: $*" >&2
  exit 1
}

# Checks that out.spv is valid, and disassembles it for `has` and `lacks`.
check() {
  spirv-val --target-env "${env:-vulkan1.1}" out.spv || fail "the output is invalid"
  spirv-dis out.spv -o out.txt
}
has() { for text; do grep -qE -- "$text" out.txt || fail "the output lacks $text"; done; }
lacks() { for text; do ! grep -qE -- "$text" out.txt || fail "the output has $text"; done; }
said() { grep -qF -- "$1" said.txt || fail "expected '$1' in: $(cat said.txt)"; }

run() {
  habit=$*
  rm -f out.spv
  "$program" "$@" 2>said.txt || fail "status $?: $(cat said.txt)"
  check
}
opt() { run "$@" "${input:-in.spv}" -o out.spv; }

# refuses MESSAGE ARGUMENT...
refuses() {
  local message=$1 status=0
  shift
  habit=$*
  rm -f out.spv
  "$program" "$@" 2>said.txt </dev/null || status=$?
  [[ $status == 1 && ! -e out.spv ]] || fail "expected status 1 and no output, not $status"
  said "$message"
}

compile() { glslangValidator "$@" >said.txt || fail "$(cat said.txt)"; }
compile -V --target-env vulkan1.1 "$here/habits.frag" -o in.spv
compile -V -gVS --target-env vulkan1.1 "$here/habits.frag" -o debug.spv
compile -G "$here/habits.frag" -o opengl.spv
compile -V -D -Od -e main -fhlsl_functionality1 "$here/hlsl/struct.frag" -o hlsl.spv

# Most scripts. What is unused goes, unless it is an output.
for level in -O -Os; do
  opt $level
  has 'OpName %main' '%unused_out = OpVariable' 'SpecId 0'
  lacks '%unused_in' '%unused_map' 'SpecId 3' OpFunctionCall
done
cp out.spv small.spv
opt -O
cp out.spv fast.spv
opt -O --preserve-bindings
has '%unused_map'
lacks '%unused_in' 'SpecId 3'
opt --preserve-interface -O
has '%unused_in'
lacks '%unused_map' 'SpecId 3'
opt -O --preserve-spec-constants
has 'SpecId 3'
lacks '%unused_map' '%unused_in'

# No pass flag changes nothing.
opt
cmp in.spv out.spv
opt --scalar-block-layout --skip-validation --validate-after-all --max-id-bound=5000000
cmp in.spv out.spv

# Files, streams, and flags in any place.
habit="the same file in and out"
cp in.spv 'shadér 1.spv'
"$program" -O 'shadér 1.spv' -o 'shadér 1.spv'
cmp 'shadér 1.spv' fast.spv
run in.spv -o out.spv -O
cmp out.spv fast.spv
run -o out.spv -Os in.spv
cmp out.spv small.spv
"$program" -O -o - <in.spv | cmp - fast.spv
"$program" -O - -o - <in.spv | cmp - fast.spv
habit=--version
"$program" --version | grep -qE '^sinter-opt [0-9]+\.' || fail "no version"

# Stripping.
opt --strip-debug
lacks OpName OpSource
has OpFunctionCall
# Debian 12's glslang gives a debug line the number 0, which newer validators refuse.
input=debug.spv opt --skip-validation --strip-nonsemantic
lacks NonSemantic non_semantic 'uniform sampler2D'
has OpName
input=debug.spv opt --skip-validation --merge-return -O --strip-debug
lacks NonSemantic OpString
input=hlsl.spv opt --legalize-hlsl
has 'SV_TARGET'
lacks '_ptr_Function_Material'
input=hlsl.spv opt --legalize-hlsl --strip-reflect
lacks 'SV_TARGET' SPV_GOOGLE
input=hlsl.spv opt -O
lacks '_ptr_Function_Material'

# Targets and limits.
for target in vulkan1.1 vulkan1.3 vulkan1.4 spv1.3; do opt -O --target-env=$target; done
env=opengl4.5 input=opengl.spv opt -O --target-env=opengl4.5
refuses 'SPIR-V 1.3, and --target-env=opengl4.5' -O --target-env=opengl4.5 in.spv -o out.spv
opt -O --target-env=spv1.0 --skip-validation
refuses 'past --max-id-bound=20' -O --max-id-bound=20 in.spv -o out.spv

# Specialising, where order matters.
set=--set-spec-const-default-value
opt $set "0:840 1:-2.5 2:false 9:1"
has 'OpSpecConstant %int 840' 'OpSpecConstant %float -2.5' OpSpecConstantFalse 'SpecId 0'
opt $set=0:0xffffffff
has 'OpSpecConstant %int -1'
opt $set "0:840 1:841" --freeze-spec-const --fold-spec-const-op-composite -O --strip-debug
has 'OpConstant %float 841' 'OpConstant %float 1680'
lacks OpSpecConstant OpName
opt --freeze-spec-const $set 1:841 -O
has 'OpConstant %float 1.5'
lacks 'OpConstant %float 841'
refuses 'does not fit the type of specialisation constant 0' $set 0:1.5 in.spv -o out.spv
refuses 'repeats an id' $set "0:1 0:2" in.spv -o out.spv
refuses 'leading zero' $set 0:010 in.spv -o out.spv
refuses 'is not ID:VALUE' $set in.spv -o out.spv

# A list of passes of one's own, and the same from a file as Windows saves it.
passes=(--merge-return --inline-entry-points-exhaustive --eliminate-dead-branches
  --private-to-local --scalar-replacement=100 --eliminate-local-multi-store --ssa-rewrite
  --loop-unroll --simplify-instructions --eliminate-dead-code-aggressive --strength-reduction
  --eliminate-dead-const --unify-const --flatten-decorations --remove-duplicates --compact-ids)
opt "${passes[@]}" $set "0:5 1:6"
lacks OpFunctionCall 'OpVariable .* (Function|Private)' OpLoopMerge
cp out.spv listed.spv
printf '\xef\xbb\xbf# Our passes\r\n' >passes.cfg
printf '%s\r\n' "${passes[@]}" "$set \"0:5 1:6\"" >>passes.cfg
opt -Oconfig=passes.cfg
cmp out.spv listed.spv
opt --merge-return
[[ $(grep -c OpReturnValue out.txt) == 1 ]] || fail "there are several returns"

# Precision.
opt -O --relax-float-ops
has RelaxedPrecision
opt -O --relax-float-ops --convert-relaxed-to-half
has 'OpCapability Float16' 'OpFAdd %v4half'

# Reports go to stderr.
opt -O --print-all
said '// after simplify'
cmp out.spv fast.spv
opt -O --time-report
said ' ms'

# Mistakes.
opt --loop-unswitch
said 'warning: Sinter has no pass like --loop-unswitch'
refuses 'did you mean --strip-debug?' --strip-debgu in.spv -o out.spv
refuses 'more than one input' in.spv in.spv -o out.spv
refuses '-o FILE' -O in.spv
refuses 'needs a value' in.spv -o
refuses 'is not one of' --target-env=vulkan9 in.spv -o out.spv
refuses 'missing.spv: No such file' -O missing.spv -o out.spv
refuses 'missing.cfg: No such file' -Oconfig=missing.cfg in.spv -o out.spv
refuses 'not SPIR-V' passes.cfg -o out.spv
refuses '<stdin>: the input is empty' -O -o out.spv
echo -Oconfig=self.cfg >self.cfg
refuses 'may not use -Oconfig' -Oconfig=self.cfg in.spv -o out.spv

echo "sinter-opt keeps every habit"
