// Each instruction becomes the formula by which its extension defines it. An invocation learns its
// index by counting the bits below it in a full mask. That needs no new input, which would have to
// be Flat in one stage and Volatile in another.

#include "transform/replace_amd_extensions.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"
#include "stage/term.hpp"
#include "support/failure.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using grammar::Capability;
using stage::kUint;
using stage::Term;

constexpr std::string_view kAmdBallot = "SPV_AMD_shader_ballot";
constexpr std::string_view kAmdTrinary = "SPV_AMD_shader_trinary_minmax";
constexpr std::string_view kAmdGcn = "SPV_AMD_gcn_shader";

/// The numbers of their instructions.
enum class AmdBallotOp : uint32_t { Swizzle = 1, SwizzleMasked, WriteInvocation, Mbcnt };
enum class AmdGcnOp : uint32_t { CubeFaceIndex = 1, CubeFaceCoord, Time };

struct GroupOp {
  Op old_op;
  Op op;
  Capability capability = Capability::GroupNonUniformArithmetic;
};

constexpr auto kGroupOps = std::to_array<GroupOp>({
    {Op::GroupIAdd, Op::GroupNonUniformIAdd},
    {Op::GroupIAddNonUniformAMD, Op::GroupNonUniformIAdd},
    {Op::GroupFAdd, Op::GroupNonUniformFAdd},
    {Op::GroupFAddNonUniformAMD, Op::GroupNonUniformFAdd},
    {Op::GroupFMin, Op::GroupNonUniformFMin},
    {Op::GroupFMinNonUniformAMD, Op::GroupNonUniformFMin},
    {Op::GroupUMin, Op::GroupNonUniformUMin},
    {Op::GroupUMinNonUniformAMD, Op::GroupNonUniformUMin},
    {Op::GroupSMin, Op::GroupNonUniformSMin},
    {Op::GroupSMinNonUniformAMD, Op::GroupNonUniformSMin},
    {Op::GroupFMax, Op::GroupNonUniformFMax},
    {Op::GroupFMaxNonUniformAMD, Op::GroupNonUniformFMax},
    {Op::GroupUMax, Op::GroupNonUniformUMax},
    {Op::GroupUMaxNonUniformAMD, Op::GroupNonUniformUMax},
    {Op::GroupSMax, Op::GroupNonUniformSMax},
    {Op::GroupSMaxNonUniformAMD, Op::GroupNonUniformSMax},
    {Op::GroupAll, Op::GroupNonUniformAll, Capability::GroupNonUniformVote},
    {Op::GroupAny, Op::GroupNonUniformAny, Capability::GroupNonUniformVote},
    {Op::GroupBroadcast, Op::GroupNonUniformShuffle, Capability::GroupNonUniformShuffle},
});

/// The instructions go min, max, mid, and each of those float, unsigned, signed.
Term trinary(uint32_t number, const Term& a, const Term& b, const Term& c) {
  const Op least = std::array{Op::GlslFMin, Op::GlslUMin, Op::GlslSMin}[(number - 1) % 3];
  const Op most = std::array{Op::GlslFMax, Op::GlslUMax, Op::GlslSMax}[(number - 1) % 3];
  if (number <= 6) {
    const Op op = number <= 3 ? least : most;
    return stage::apply(op, {stage::apply(op, {a, b}), c});
  }
  const Term low = stage::apply(least, {a, b});
  const Term high = stage::apply(most, {a, b});
  return stage::apply(most, {low, stage::apply(least, {high, c})});
}

/// As "Cube Map Face Selection" in the Vulkan specification: z wins a tie, and then y.
Term cube_face(const Term& direction, bool wants_index) {
  const std::array axes = {direction[0], direction[1], direction[2]};
  const Term size = stage::apply(Op::GlslFAbs, {direction});
  const std::array sizes = {size[0], size[1], size[2]};
  const Term is_z = sizes[2] >= max(sizes[0], sizes[1]);
  const Term is_y = sizes[1] >= sizes[0];
  const auto by_axis = [&](const std::array<Term, 3>& of) {
    return select(is_z, of[2], select(is_y, of[1], of[0]));
  };
  const Term is_negative = by_axis(axes) < 0;
  if (wants_index) {
    const Term first = by_axis({0, 2, 4});
    return first + select(is_negative, 1, 0);
  }
  const auto& [x, y, z] = axes;
  const Term sign = select(is_negative, -1, 1);
  const Term s = by_axis({-sign * z, x, sign * x});
  const Term down = -y;
  const Term t = by_axis({down, sign * z, down});
  const Term major = by_axis(sizes);
  return stage::join({s, t}) / major * 0.5 + 0.5;
}

class AmdReplacer {
 public:
  explicit AmdReplacer(Module& module) : module_(module), builder_(module) {}

  void run() {
    for (const Value import : declarations_of(module_, Op::ExtInstImport)) {
      const std::string name = decode_string(module_[import].literals());
      for (const std::string_view set : {kAmdBallot, kAmdTrinary, kAmdGcn}) {
        if (name == set) sets_[import] = set;
      }
      if (!sets_.get(import).empty()) module_.remove(import);
    }
    // Vulkan has the capability Groups only with AMD's extension.
    const bool has_groups =
        has_capability(module_, Capability::Groups) && !has_capability(module_, Capability::Kernel);
    ir::rewrite(module_, [&](Value value, const Inst& inst) {
      builder_.move_before(value);
      if (inst.op == Op::ExtInst && !sets_.get(inst.operand(0)).empty()) {
        replace_extended(value, inst);
      } else {
        replace_group(value, inst, has_groups);
      }
    });
    if (has_groups && !needs_groups_) remove_capability(module_, Capability::Groups);
    if (!has_groups || !needs_groups_) remove_extension(module_, kAmdBallot);
    remove_extension(module_, kAmdTrinary);
    remove_extension(module_, kAmdGcn);
  }

 private:
  void require_subgroups(Capability capability) {
    raise_to_1_3(module_);
    require_capability(module_, capability);
  }

  Value subgroup() { return make_uint(module_, static_cast<uint32_t>(grammar::Scope::Subgroup)); }

  void replace_group(Value value, const Inst& inst, bool has_groups) {
    const auto row = std::ranges::find(kGroupOps, inst.op, &GroupOp::old_op);
    if (row == kGroupOps.end()) return;
    const bool is_subgroup =
        known_bits(module_, inst.operand(0)) == static_cast<uint32_t>(grammar::Scope::Subgroup);
    // A shuffle takes only an unsigned scalar.
    const bool is_shuffle = inst.op == Op::GroupBroadcast;
    const TypeFacts index = is_shuffle ? facts_of(module_, inst.operand(2)) : TypeFacts();
    const bool fits = !is_shuffle || (index.kind == ScalarKind::Int && index.is_scalar());
    if (!grammar::name(inst.op).ends_with("AMD") && !(has_groups && is_subgroup && fits)) {
      needs_groups_ = true;
      return;
    }
    require_subgroups(row->capability);
    if (is_shuffle)
      module_.set_operand(value, 2, Term(builder_, inst.operand(2)).to(kUint).value());
    module_.define(value, {row->op, inst.type, inst.operands(), inst.literals()});
  }

  void replace_extended(Value value, const Inst& inst) {
    const std::string_view set = sets_.get(inst.operand(0));
    const uint32_t number = inst.literal(0);
    std::vector<Term> arguments;
    for (const Value operand : inst.operands().subspan(1))
      arguments.emplace_back(builder_, operand);
    // Neither the reader nor the validator knows the types that these take. Null is any number.
    const auto takes = [&](Values types) {
      return std::ranges::equal(arguments, types, [&](const Term& argument, Value type) {
        return argument.lanes() != 0 && (!type || argument.type() == type);
      });
    };
    Term result;
    if (set == kAmdTrinary) {
      const ScalarKind kind = number % 3 == 1 ? ScalarKind::Float : ScalarKind::Int;
      if (number >= 1 && number <= 9 && facts(module_, inst.type).kind == kind &&
          takes({inst.type, inst.type, inst.type})) {
        result = trinary(number, arguments[0], arguments[1], arguments[2]);
      }
    } else if (set == kAmdGcn) {
      const AmdGcnOp op{number};
      if (op == AmdGcnOp::Time && takes({})) {
        result = read_clock(inst.type);
      } else if ((op == AmdGcnOp::CubeFaceIndex || op == AmdGcnOp::CubeFaceCoord) &&
                 takes({type_of(module_, stage::kFloat, 3)})) {
        result = cube_face(arguments[0], op == AmdGcnOp::CubeFaceIndex);
      }
    } else {
      const AmdBallotOp op{number};
      if (op == AmdBallotOp::Swizzle && takes({inst.type, type_of(module_, kUint, 4)})) {
        result = swizzle(arguments[0], arguments[1]);
      } else if (op == AmdBallotOp::SwizzleMasked &&
                 takes({inst.type, type_of(module_, kUint, 3)})) {
        result = swizzle_masked(arguments[0], arguments[1]);
      } else if (op == AmdBallotOp::WriteInvocation &&
                 takes({inst.type, inst.type, type_of(module_, kUint)})) {
        result = select(equal(own_index(), arguments[2]), arguments[1], arguments[0]);
      } else if (op == AmdBallotOp::Mbcnt && takes({Value()}) && is_lane_mask(arguments[0])) {
        const Term words = arguments[0].bitcast(kUint);
        result = count_below(words.lanes() == 1 ? stage::join({words, 0, 0, 0})
                                                : stage::join({words, 0, 0}));
      }
    }
    if (result.is_literal() || result.type() != inst.type)
      invalid("instruction ", number, " of ", set, " is unknown, or has the wrong types");
    module_.replace(value, builder_.keeping_non_uniform(result.value(), inst.flags));
  }

  static bool is_lane_mask(const Term& mask) {
    return mask.lanes() == 1 && mask.number().kind == ScalarKind::Int && mask.number().width >= 32;
  }

  Term read_clock(Value type) {
    require_capability(module_, Capability::ShaderClockKHR);
    require_extension(module_, "SPV_KHR_shader_clock");
    return {builder_, builder_.build(Op::ReadClockKHR, type, {subgroup()})};
  }

  /// How many bits of `mask` belong to invocations before this one, active or not.
  Term count_below(const Term& mask) {
    require_subgroups(Capability::GroupNonUniformBallot);
    const Value type = type_of(module_, kUint);
    return {builder_,
            builder_.build(Op::GroupNonUniformBallotBitCount, type, {subgroup(), mask.value()},
                           {static_cast<uint32_t>(grammar::GroupOperation::ExclusiveScan)})};
  }

  Term own_index() { return count_below(constant(builder_, kUint, {-1, -1, -1, -1})); }

  Term swizzle(const Term& data, const Term& picks) {
    const Term index = own_index();
    const Term in_quad = index & 3;
    const Term pick = picks.at(in_quad) & 3;
    return read_from(data, (index - in_quad) | pick);
  }

  /// The masks are and, or and xor, and act within each 32 invocations.
  Term swizzle_masked(const Term& data, const Term& masks) {
    const Term low = masks & 31;
    const std::array steps = {own_index(), low[0] | -32, low[1], low[2]};
    return read_from(data, ((steps[0] & steps[1]) | steps[2]) ^ steps[3]);
  }

  /// Zero if that invocation is not active, or is past the end of a small subgroup.
  Term read_from(const Term& data, const Term& index) {
    require_subgroups(Capability::GroupNonUniformShuffle);
    const Value words = type_of(module_, kUint, 4);
    const Term active(builder_, builder_.build(Op::GroupNonUniformBallot, words,
                                               {subgroup(), make_bool(module_, true)}));
    const Term word = active.at(index >> 5);
    const Term is_active = not_equal((word >> (index & 31)) & 1, 0);
    const Term other(builder_, builder_.build(Op::GroupNonUniformShuffle, data.type(),
                                              {subgroup(), data.value(), index.value()}));
    return select(is_active, other, 0);
  }

  Module& module_;
  Builder builder_;
  IdMap<Value, std::string_view> sets_;
  bool needs_groups_ = false;
};

}  // namespace

void replace_amd_extensions(Module& module) { AmdReplacer(module).run(); }

}  // namespace sinter::transform
