// The generator's state, and its productions by the file that holds them.
//
// It walks the tree once and emits as it goes. `scope_` holds exactly the values that dominate the
// current block: a join keeps those that every incoming edge has. So values escape loops and arms
// wherever SPIR-V lets them, and no production has to think about it.
//
// Two calls that emit or draw never share an argument list, whose order of evaluation differs
// between compilers. Braced lists are evaluated in order.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "builder.hpp"
#include "node.hpp"
#include "program.hpp"

namespace sinter::random {

// The buffer: read-only inputs, counters that only atomics touch, each invocation's checksum, then
// each invocation's own words.
inline constexpr Word kInputWords = 8;
inline constexpr Word kFirstCounter = 8;
inline constexpr Word kFirstChecksum = 12;
inline constexpr Word kFirstOwnWord = 16;
inline constexpr Word kOwnWords = 4;

/// Bounds how often one statement can run.
inline constexpr Word kMaxRepeats = 200;

/// A block that is still collecting its incoming edges.
struct Target {
  struct Edge {
    Id from;
    std::vector<Value> scope;
  };
  Id label;
  /// The scope before the construct.
  std::vector<Value> outer_scope;
  std::vector<Edge> edges = {};
};

/// Which invocations are known to run a statement together.
enum class Flow {
  /// All: barriers and subgroup operations are defined.
  Uniform,
  /// Those that have just taken the same branch: subgroup operations are defined.
  Branched,
  Divergent,
};

/// Where a statement stands.
struct Context {
  /// How many statements it may hold, itself included.
  Word size = 1;
  /// How often it may run in one call of its function.
  Word repeats = 1;
  Flow flow = Flow::Divergent;
  bool may_return = false;
  Target* loop_merge = nullptr;
  Target* loop_continue = nullptr;
  Target* switch_merge = nullptr;
  /// The merge of the `if`, or the next case, that can be reached only from directly inside.
  Target* sibling = nullptr;

  Context sized(Word new_size) const {
    Context context = *this;
    context.size = new_size;
    return context;
  }
  /// The same place for code that must run to its end.
  Context sealed() const { return {.size = size, .repeats = repeats, .flow = flow}; }
};

class Generator {
 public:
  explicit Generator(bool has_uniforms) : has_uniforms_(has_uniforms) {}

  /// Returns the program without its cut points.
  Program program(Node node);

 private:
  /// An expression production gives a null value if it cannot make the type.
  using Expression = Value (Generator::*)(Node&, Type, Word depth);
  /// A statement production gives false if it cannot stand in the context.
  using Statement = bool (Generator::*)(Node&, const Context&);
  template <class Production>
  struct Weighted {
    Word weight;
    Production production;
  };
  struct Instruction {
    spv::Op op;
    Words operands;
  };
  struct Function {
    Key key;
    Id id;
    Type result;
    std::vector<Type> parameters;
    Word repeats;
  };
  struct Loop;
  struct Source;
  enum class Hazard;
  struct Copy;
  struct CountedLoop;

  // program.cpp
  void choose_types(Node node);
  void declare_spec_constant(Node node);
  void define_function(Node node, Word size);
  Id define_main(Node node, Word size);
  void begin_function(Type result);
  Id end_function(const std::vector<Value>& parameters, Word control);
  void leave_function(Node node);
  bool call(Node& node, const Context& context);

  // generator.cpp
  void emit(spv::Op op, const Words& operands) { append(code_, op, operands); }
  Value emit(spv::Op op, Type type, const Words& operands);
  /// Emits an instruction that may be emitted again wherever its result is in scope.
  Value compute(spv::Op op, Type type, const Words& operands);
  Value glsl(GLSLstd450 op, Type type, const Words& operands);
  Value remember(Value value, Key key);
  /// A value in scope, or a null one.
  Value recall(Node& node, Type type);
  Type any_type(Node& node) { return node.pick(types_); }
  Type any_integer(Node& node, Word lanes = 1);
  Value any_constant(Node node, Type type);
  static std::uint64_t edge_bits(Node& node, Word width);
  /// Each program favours some productions and lacks others, which reaches denser combinations.
  template <class Production>
  Production choose(Node& node, std::span<const Weighted<Production>> table) const;

  // expressions.cpp
  Value expression(Node node, Type type, Word depth);
  Value condition(Node node);
  Value leaf(Node& node, Type type, Word depth);
  Value repeat(Node& node, Type type, Word depth);
  Value select(Node& node, Type type, Word depth);
  Value logic(Node& node, Type type, Word depth);
  Value construct(Node& node, Type type, Word depth);
  Value lane_by_lane(Node& node, Type type, Word depth);
  Value extract(Node& node, Type type, Word depth);
  Value insert(Node& node, Type type, Word depth);
  Value shuffle(Node& node, Type type, Word depth);
  Value digest(Node node, Value value);
  /// Makes the program's result depend on a value.
  void observe(Node node, Value value);

  // integers.cpp
  Value convert(Value value, Type type, bool sign_extend);
  /// An expression of the same width as `type`, sometimes of the other signedness.
  Value operand(Node node, Type type, Word depth);
  Value masked(Node node, Type type, std::uint64_t mask, Word depth);
  /// A scalar below `bound`.
  Value index(Node node, Word bound);
  Value arithmetic(Node& node, Type type, Word depth);
  Value identity(Node& node, Type type, Word depth);
  Value shift(Node& node, Type type, Word depth);
  Value divide(Node& node, Type type, Word depth);
  Value extremum(Node& node, Type type, Word depth);
  Value bit_operation(Node& node, Type type, Word depth);
  Value conversion(Node& node, Type type, Word depth);
  Value comparison(Node& node, Type type, Word depth);

  // floats.cpp
  Value float_from_integer(Node& node, Type type, Word depth);
  Value small_float(Node& node, Type type, Word depth);
  Value from_float(Node& node, Type type, Word depth);
  Value wide_float(Node node, Type type, Word depth);
  Value linear_algebra(Node& node, Type type, Word depth);

  // memory.cpp
  Id declare_view(const Words& members);
  void declare_buffer(Node node);
  void declare_private(Node node);
  Value local_variable(Type type, Id initialiser = 0);
  Value invocation();
  Value buffer_word(Id position, bool signed_view = false);
  Value own_word(Node node, bool signed_view);
  Value input(Node node);
  Value descend(Node& node, Value pointer, Type wanted);
  Value load(Node& node, Type type, Word depth);
  bool declare_local(Node& node, const Context& context);
  bool store(Node& node, const Context& context);
  bool copy(Node& node, const Context& context);
  bool access_buffer(Node& node, const Context& context);
  void observe_variables(Node node);

  // copy_sources.cpp
  Value element_of(Value array, Value position);
  Source any_source(Node node, const Context& context, Value trip);
  Source local_source(Value array);
  Source buffer_source(Node node, Value trip);
  Source shared_source(Node node, const Context& context);
  Value whole_array(Node& node);
  /// A store, an atomic, a call or a barrier, which often changes `source`.
  void disturb(Node node, const Context& context, const Source& source);

  // copies.cpp
  Value counter_test(Node node, const CountedLoop& loop, Value counter);
  /// The loop must run at most `kOwnWords` times.
  void count_up(Node node, const Context& context, const CountedLoop& loop);
  void only_if(Value test, const std::function<void()>& body);
  Value varying(Node node, Value trip, Word mask);
  void store_element(const Copy& copy, Value position, Value value);
  void stray_store(Node node, const Copy& copy, Value counter);
  void interfere(Node node, const Context& context, const Copy& copy, Hazard place, Value counter);
  void copy_in_loop(Node node, const Context& context, const Copy& copy, bool must_fill);
  void fill_copy(Node node, const Context& context, const Copy& copy, bool must_fill);
  void read_copy(Node node, const Context& context, const Copy& copy);
  void renew_copy(Node node, const Context& context, Copy copy);
  bool snapshot(Node& node, const Context& context);

  // cooperation.cpp
  bool atomic(Node& node, const Context& context);
  void barrier();
  bool exchange(Node& node, const Context& context);
  bool subgroup(Node& node, const Context& context);

  // control_flow.cpp
  Target target() { return {builder_.fresh(), scope_}; }
  void begin_block(Id label);
  void add_edge(Target& to);
  void branch(Target& to);
  void branch_if(Id test, Target& if_true, Target& if_false);
  /// Continues at `at`, perhaps with phis. With no edges it is unreachable, or holds dead code.
  void join(Node node, Target& at);
  void use_escaped_value(Node node, const Target& at);
  void enter(Target& at);
  void block(Node node, Context context);
  void statement(Node node, const Context& context);
  /// A block that may end by leaving its construct, and otherwise goes to `next`.
  void arm(Node node, const Context& context, Target& next);
  static Target* any_exit(Node& node, const Context& context);
  Context nested(const Context& context) const;
  bool evaluate(Node& node, const Context& context);
  bool conditional_exit(Node& node, const Context& context);
  bool guarded(Node& node, const Context& context);
  bool if_else(Node& node, const Context& context);
  void two_arms(Node node, Node body, Value test, Context inner);
  bool early_join(Node& node, const Context& context);
  bool switch_cases(Node& node, const Context& context);

  // loops.cpp
  bool loop(Node& node, const Context& context);
  void plan_counter(Node node, Loop& loop);
  void open_loop(Node node, Loop& loop);
  Value loop_test(Loop& loop);
  void step_counter(Loop& loop);
  void close_loop(Loop& loop, bool reached);

  Builder builder_;
  Key temperament_ = 0;
  Word minor_version_ = 6;
  Word invocations_ = 1;
  bool has_lines_ = false;
  bool is_mostly_copies_ = false;
  std::vector<Type> integers_;
  /// Null in a program without floats.
  Type real_ = nullptr;
  std::vector<Type> types_;
  Id buffer_ = 0;
  Id signed_view_ = 0;
  bool has_uniforms_;
  Id uniforms_ = 0;
  Id checksum_ = 0;
  Id invocation_ = 0;
  Id shared_ = 0;
  Word spec_ids_ = 0;
  std::vector<Value> globals_;
  std::vector<Value> uninitialised_;
  std::vector<Function> functions_;
  std::map<Id, Instruction> repeatable_;
  /// What the counter of each loop now being emitted stays below, where that is known.
  std::map<Id, Word> counter_bounds_;
  std::map<Id, Instruction> subgroup_operations_;

  // The function being emitted.
  /// Null in the entry point.
  Type result_ = nullptr;
  Word most_repeats_ = 1;
  Word open_continue_constructs_ = 0;
  Id entry_ = 0;
  /// Zero after a terminator.
  Id block_ = 0;
  /// The edges into the current block, and where its code starts.
  Target entered_ = {};
  std::size_t block_start_ = 0;
  Words variables_;
  Words code_;
  /// Values, and pointers to initialised memory that no other invocation is using.
  std::vector<Value> scope_;
  /// The pointers that may be passed to a function: whole variables and parameters.
  std::set<Id> passable_;
};

template <class Production>
Production Generator::choose(Node& node, std::span<const Weighted<Production>> table) const {
  const auto weight = [&](std::size_t i) {
    constexpr Word kFactors[] = {0, 1, 1, 1, 1, 3};
    // The first production always stays, so that the sum is never zero.
    return table[i].weight * (i == 0 ? 1 : kFactors[mix(temperament_ + table.size(), i) % 6]);
  };
  Word total = 0;
  for (std::size_t i = 0; i < table.size(); ++i) total += weight(i);
  std::size_t chosen = 0;
  for (Word roll = node.below(total); roll >= weight(chosen); ++chosen) roll -= weight(chosen);
  return table[chosen].production;
}

}  // namespace sinter::random
