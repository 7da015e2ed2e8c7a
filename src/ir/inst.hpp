// The IR's two records: instructions and regions.
//
// Types, constants, variables, functions and code are all instructions, named by a Value. A region
// is a list of instructions that ends in a terminator. A construct is an instruction that owns
// regions, and one more, empty, that stands for the point just after it: its merge. Regions take
// parameters where SPIR-V has phis, and a Jump passes them.
//
//     If c            Scope           Switch x                  Loop
//     |- then         `- body         |- case <- fall through   |- body <--------.
//     `- else                         `- case <-'               `- continuing ---' repeat
//     merge           merge           merge                     merge
//
// A Jump may go to the merge of any construct around it (exit), to the continuing region of any
// loop whose body it is in (continue), or to the case after any that it is in (fall through).
//
// Scope is lexical: a value is visible after its definition, in its own region and those nested in
// it. The parameters of a merge are visible after the construct, and those of a loop's body in its
// continuing region as well.
//
// Control leaves a continuing region only at its end: by a Jump to the merge, or by one to the
// body, which may follow a conditional exit to the merge.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "grammar/grammar.hpp"
#include "support/bit_mask.hpp"
#include "support/blocks.hpp"
#include "support/id.hpp"
#include "support/list.hpp"

namespace sinter::ir {

using grammar::Op;
using grammar::Trait;

using Value = Id<struct ValueTag>;
using RegionId = Id<struct RegionTag>;
using LocationId = Id<struct LocationTag>;
using Values = List<Value>;
using Words = List<uint32_t>;

/// SPIR-V's own limit on nested constructs. It also bounds every recursion over regions.
inline constexpr uint32_t kMaxNesting = 1023;

/// In bytes: how far ahead of a walk memory is prefetched.
inline constexpr ptrdiff_t kLookahead = 4096;

/// The decorations that passes must carry along. They are part of an instruction's identity.
enum class Flag : uint8_t {
  NoContraction = 1 << 0,
  RelaxedPrecision = 1 << 1,
  NonUniform = 1 << 2,
  NoSignedWrap = 1 << 3,
  NoUnsignedWrap = 1 << 4,
};
using Flags = BitMask<Flag>;

/// What `simplify` last saw of an instruction, so that it folds again only near a change. Every
/// edit resets it. Only a guide: a wrong value costs instructions, never correctness.
enum class Settling : uint8_t {
  Edited = 0,
  Settled = 1 << 3,
  /// The low bits, shifted down once at each use, say how far on a change may still open a fold.
  JustChanged = Settled | 0b111,
};

/// An instruction that need not exist: what a builder is asked for, and what CSE looks up.
struct InstSpec {
  Op op = Op::Nop;
  Value type = {};
  /// The ids among its SPIR-V operands, in order.
  Values operands = {};
  /// All the other words, in order.
  Words literals = {};
  Flags flags = {};
  Value decorations = {};
};

/// The IR's own instructions, and those that differ from SPIR-V:
///
///     Param       operands: its value on entry from the construct, in a loop body or a case
///     Jump        operands: the arguments of `target()`
///     If          operands: condition; literals: selection control, branch weights
///     Switch      operands: selector; literals: selection control
///     Loop        literals: loop control and its parameters
///     Function    as in SPIR-V; `body()` has the parameters, and no code if it is imported
///     Variable    may stand in any region; its contents start afresh each time that it is reached
///     Replaced    what is left of an instruction; Module::resolve finds its successor
struct alignas(64) Inst {
  Op op = Op::Nop;
  Flags flags;
  Settling settling = Settling::Edited;
  Value type;
  /// The operands, followed by the literals.
  Value* words = nullptr;
  uint32_t operand_count = 0;
  uint32_t literal_count = 0;
  /// Read through the accessors below. A type keeps its TypeFacts here.
  uint32_t link = 0;
  /// Null once removed. A parameter's parent is the region that takes it.
  RegionId parent;
  Value previous;
  Value next;
  /// Lists of Decorate and Name instructions without their target, which copies share.
  Value decorations;
  Value names;
  LocationId location;
  /// Where `words` points if they are few.
  std::array<Value, 3> own_words;

  std::span<const Value> operands() const { return {words, operand_count}; }
  std::span<const uint32_t> literals() const {
    return {reinterpret_cast<const uint32_t*>(words + operand_count), literal_count};
  }
  Value operand(size_t index) const { return words[index]; }
  uint32_t literal(size_t index) const { return literals()[index]; }
  InstSpec spec() const { return {op, type, operands(), literals(), flags, decorations}; }

  /// Calls `visit` on each operand at least once, in no fixed order. Most instructions have one or
  /// two, and a plain loop would mispredict which.
  template <class Visit>
  [[gnu::always_inline]] void touch_operands(Visit visit) const {
    const uint32_t count = operand_count;
    if (count == 0) return;
    visit(words[0]);
    visit(words[count - 1]);
    for (uint32_t i = 2; i < count; ++i) visit(words[i - 1]);
  }

  /// `next` and `previous`, for a walk. Code lies in memory in about its order, with gaps that
  /// defeat the processor's own prefetching, so these ask for what the walk will soon come to.
  Value step_forward() const {
    prefetch_near(this, kLookahead);
    return next;
  }
  Value step_back() const {
    prefetch_near(this, -kLookahead);
    return previous;
  }

  bool has(grammar::Traits traits) const { return grammar::has(op, traits); }
  /// Whether some operands make it undefined behaviour, so that it must see only those that it did.
  bool is_guarded() const {
    return has(Trait::Guarded) || flags.has({Flag::NoSignedWrap, Flag::NoUnsignedWrap});
  }
  bool is_construct() const {
    return op == Op::If || op == Op::Loop || op == Op::Scope || op == Op::Switch;
  }
  bool is_return() const { return op == Op::Return || op == Op::ReturnValue; }
  bool is_access_chain() const { return op == Op::AccessChain || op == Op::InBoundsAccessChain; }

  RegionId merge() const { return RegionId(link); }
  RegionId target() const { return RegionId(link); }
  RegionId body() const { return RegionId(link); }
  /// Of a Param: its place among those of its region.
  uint32_t position() const { return link; }

  /// Of a Load, a Store or an access chain.
  Value pointer() const { return words[0]; }
  Value stored_value() const { return words[1]; }
  std::span<const Value> indices() const { return operands().subspan(1); }
  /// Of a CopyMemory, which writes to `pointer()`.
  Value copy_source() const { return words[1]; }
  /// Of a CompositeInsert.
  Value inserted_part() const { return words[0]; }
  Value insert_base() const { return words[1]; }
  /// Of a TypeArray.
  Value array_length() const { return words[1]; }
  /// Of an EntryPoint. An execution mode has the first too.
  Value entry_function() const { return words[0]; }
  std::span<const Value> listed_variables() const { return operands().subspan(1); }
  grammar::ExecutionModel execution_model() const { return grammar::ExecutionModel{literal(0)}; }
  /// Of an If or a Switch.
  Value condition() const { return words[0]; }
  Value callee() const { return words[0]; }
  std::span<const Value> call_arguments() const { return operands().subspan(1); }
  /// Of a Variable or a Param; null if it has none.
  Value initializer() const { return operand_count != 0 ? words[0] : Value(); }
  /// Of a Variable or a pointer type.
  grammar::StorageClass storage_class() const { return grammar::StorageClass{literal(0)}; }
};
static_assert(sizeof(Inst) == 64, "an instruction is one cache line");

enum class RegionKind : uint8_t {
  Section,
  Function,
  Merge,
  /// A side of an If, or the body of a Scope.
  Arm,
  Case,
  Body,
  Continuing,
};

struct Region {
  RegionKind kind = RegionKind::Section;
  bool is_default = false;
  Value owner;
  /// A construct's regions form a list, whose head is its merge.
  RegionId next;
  Value first;
  Value last;
  uint32_t param_capacity = 0;
  std::span<Value> params;
  /// The selector values of a case, as OpSwitch spells them.
  std::span<const uint64_t> case_values;

  /// For `Chain`. A construct's regions lie together, so there is nothing to prefetch.
  RegionId step_forward() const { return next; }
};

/// Where an instruction came from. Each part is an instruction in no region, or null.
struct Location {
  /// An OpLine.
  Value line;
  /// A DebugLine and a DebugScope of NonSemantic.Shader.DebugInfo.100.
  Value debug_line;
  Value debug_scope;
};

}  // namespace sinter::ir
