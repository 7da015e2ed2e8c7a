// A rule can be right while its compiled form is wrong. So each ordering of each pattern is built
// with edge constants and any signedness that SPIR-V allows, and must fire. What comes out must
// agree with the original on edge values, and pass spirv-val.

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <map>

#include "eval/numbers.hpp"
#include "rewrite/folds.hpp"
#include "spirv/writer.hpp"
#include "tests/rewrite/samples.hpp"
#include "tests/support/spirv.hpp"
#include "text/parser.hpp"

namespace sinter::test {
namespace {

using eval::Numbers;
using eval::Shape;
using ir::Op;
using ir::ScalarKind;
using ir::Value;

constexpr int kAttempts = 100;
constexpr int kFiringsWanted = 2;
constexpr int kInputsPerFiring = 12;

/// See tools/rules/list_patterns.py.
struct Term {
  std::string role;
  Op op = Op::Nop;
  Numbers literal;
  std::vector<size_t> operands;
  bool is_signed = false;
};
using Pattern = std::vector<Term>;

std::istream& operator>>(std::istream& in, Term& term) {
  Shape& shape = term.literal.shape;
  int kind = 0;
  in >> term.role >> kind >> shape.width >> shape.lanes >> shape.columns;
  shape.kind = static_cast<ScalarKind>(kind);
  term.op = grammar::op_named(term.role).value_or(Op::Nop);
  uint64_t number = 0;
  double real = 0;
  if (term.role == "float") in >> real;
  if (term.role == "integer" || term.op != Op::Nop) in >> number;
  term.operands.resize(term.op != Op::Nop ? number : 0);
  for (size_t& operand : term.operands) in >> operand;
  for (uint32_t column = 0; column < shape.columns; ++column) {
    for (uint32_t lane = 0; lane < shape.lanes; ++lane) {
      if (term.role == "identity") real = column == lane;
      term.literal.columns[column][lane] =
          shape.kind == ScalarKind::Float ? eval::encode_float(real, shape.width) : number;
    }
  }
  return in;
}

bool has_valid_signs(const Pattern& pattern) {
  return std::ranges::all_of(pattern, [&](const Term& term) {
    const auto agrees = [&](size_t i) {
      return pattern[term.operands[i]].is_signed == term.is_signed;
    };
    switch (term.op) {
      case Op::Select: return agrees(1) && agrees(2);
      case Op::UDiv:
      case Op::UMod: return !term.is_signed && agrees(0) && agrees(1);
      case Op::UConvert:
      case Op::ConvertFToU: return !term.is_signed;
      case Op::BitReverse:
      case Op::BitFieldUExtract:
      case Op::BitFieldSExtract:
      case Op::CompositeConstruct: return agrees(0);
      default: return true;
    }
  });
}

/// Runs instructions, with a value for each load.
struct Interpreter {
  const ir::Module& module;
  const std::map<Value, Numbers>& inputs;
  bool is_exceptional = false;
  /// The largest float seen, which sets the size of a rounding error.
  double scale = 0;

  std::optional<Numbers> run(Value value) {
    const ir::Inst& inst = module[value];
    Numbers result = {*eval::shape_of(module, inst.type)};
    if (inst.op == Op::Load) {
      result = inputs.at(value);
    } else if (!eval::read_numbers(module, value, result) && !compute(inst, result)) {
      return std::nullopt;
    }
    for (uint32_t i = 0; i < result.shape.lanes && result.shape.kind == ScalarKind::Float; ++i) {
      scale = std::max(scale, std::abs(eval::decode_float(result.lane(i), result.shape.width)));
    }
    return result;
  }

  bool compute(const ir::Inst& inst, Numbers& result) {
    InlineVector<Numbers, 4> operands;
    for (const Value operand : inst.operands()) {
      const std::optional<Numbers> numbers = run(operand);
      if (!numbers) return false;
      result.columns[0][operands.size()] = numbers->lane(0);
      operands.push_back(*numbers);
    }
    if (inst.op == Op::CompositeConstruct) return true;
    const auto computed = eval::compute(inst.op, result.shape, operands);
    if (!computed) return false;
    is_exceptional |= computed->fidelity == eval::Fidelity::Exceptional;
    result.columns = computed->columns;
    return true;
  }
};

/// With no `scale`, only the bits of a NaN may differ.
bool agree(const Numbers& before, const Numbers& after, std::optional<double> scale) {
  const Shape& shape = before.shape;
  const double epsilon = shape.width == 16 ? 0x1p-10 : shape.width == 32 ? 0x1p-23 : 0x1p-52;
  for (uint32_t i = 0; i < shape.columns * shape.lanes; ++i) {
    const uint64_t old_bits = before.columns[i / shape.lanes][i % shape.lanes];
    const uint64_t new_bits = after.columns[i / shape.lanes][i % shape.lanes];
    if (old_bits == new_bits) continue;
    if (shape.kind != ScalarKind::Float) return false;
    const double x = eval::decode_float(old_bits, shape.width);
    const double y = eval::decode_float(new_bits, shape.width);
    if (!(scale ? std::abs(x - y) <= 8 * epsilon * *scale : std::isnan(x) && std::isnan(y))) {
      return false;
    }
  }
  return shape == after.shape;
}

/// A module that collects every rewrite, for the validator to judge at the end.
class Bench {
 public:
  explicit Bench(const std::string& version) : environment_("spv" + version) {
    text::parse("sinter-ir 1\nspirv " + version + R"(
      Capability Shader
      Capability Int8
      Capability Int16
      Capability Int64
      Capability Float16
      Capability Float64
      MemoryModel Logical GLSL450
      EntryPoint GLCompute %main "main"
      ExecutionMode %main LocalSize 1 1 1
      fn %main() {
      })",
                module_);
    const Value main = module_[ir::Module::section(ir::Section::Functions)].first;
    end_ = module_[module_[main].body()].last;
    builder_.move_before(end_);
    module_.after_rule = [this](std::string_view rule) { fired_ = rule; };
  }

  /// Returns whether `rule` fired, rather than none or another, and its result could be compared.
  bool attempt(const std::string& rule, Pattern& pattern, Floats floats) {
    do {
      for (Term& term : pattern) {
        term.is_signed = term.literal.shape.kind == ScalarKind::Int && sampler_.below(2) == 0;
      }
    } while (!has_valid_signs(pattern));
    if (!is_spellable(pattern)) return false;

    const Value start = module_[end_].previous;
    inputs_.clear();
    std::vector<Value> values;
    for (const Term& term : pattern) values.push_back(build(term, values, floats));
    const Value before = values.back();
    if (const Value after = rewrite::apply_rules(builder_, module_[before].spec())) {
      EXPECT_EQ(module_[after].type, module_[before].type) << fired_;
      return fired_ == rule && compare(before, after, floats);
    }
    while (module_[end_].previous != start) module_.remove(module_[end_].previous);
    return false;
  }

  std::string validate() { return validation_error(spirv::write(module_), environment_); }

 private:
  bool is_spellable(const Pattern& pattern) const {
    return environment_ == "spv1.4" || std::ranges::none_of(pattern, [&](const Term& term) {
             return term.op == Op::Select &&
                    (term.literal.shape.columns > 1 ||
                     pattern[term.operands[0]].literal.shape.lanes != term.literal.shape.lanes);
           });
  }

  Value type_of(const Term& term) {
    const Shape& shape = term.literal.shape;
    const Value scalar = shape.kind == ScalarKind::Bool ? ir::bool_type(module_)
                         : shape.kind == ScalarKind::Int
                             ? ir::int_type(module_, shape.width, term.is_signed)
                             : module_.intern({Op::TypeFloat, {}, {}, {shape.width}});
    const Value column = ir::vector_type(module_, scalar, shape.lanes);
    if (shape.columns == 1) return column;
    return module_.intern({Op::TypeMatrix, {}, {column}, {shape.columns}});
  }

  Value build(const Term& term, const std::vector<Value>& values, Floats floats) {
    const Value type = type_of(term);
    if (term.role == "variable") {
      const Value load = builder_.load(builder_.variable(type));
      inputs_[load] = term.literal;
      return load;
    }
    if (term.op == Op::Nop) {
      const bool is_free = term.role == "constant";
      return eval::make_numbers(
          module_, type, is_free ? sampler_.numbers(term.literal.shape, floats) : term.literal);
    }
    std::vector<Value> operands;
    for (const size_t index : term.operands) operands.push_back(values[index]);
    if (term.op == Op::CompositeConstruct) operands.resize(term.literal.shape.lanes, operands[0]);
    return builder_.build(term.op, type, operands);
  }

  bool compare(Value before, Value after, Floats floats) {
    const bool is_exact = floats == Floats::All;
    int compared = 0;
    for (int i = 0; i < kAttempts && compared < kInputsPerFiring; ++i) {
      for (auto& [load, numbers] : inputs_) numbers = sampler_.numbers(numbers.shape, floats);
      Interpreter original{module_, inputs_};
      Interpreter rewritten{module_, inputs_};
      const std::optional<Numbers> expected = original.run(before);
      if (!expected) continue;
      const std::optional<Numbers> actual = rewritten.run(after);
      if (!is_exact && (original.is_exceptional || rewritten.is_exceptional)) continue;
      ++compared;
      if (actual &&
          agree(*expected, *actual, is_exact ? std::nullopt : std::optional(original.scale)))
        continue;
      std::string given;
      for (const auto& [load, numbers] : inputs_) given += to_string(numbers);
      ADD_FAILURE() << fired_ << " of " << given << "gives "
                    << (actual ? to_string(*actual) : "nothing defined ") << "for "
                    << to_string(*expected);
      break;
    }
    return compared > 0;
  }

  std::string environment_;
  ir::Module module_;
  ir::Builder builder_{module_};
  Value end_;
  Sampler sampler_;
  std::map<Value, Numbers> inputs_;
  std::string_view fired_;
};

TEST(CompiledRules, FireAndKeepValuesAndStayValid) {
  Bench benches[] = {Bench("1.3"), Bench("1.4")};
  std::ifstream in(SINTER_PATTERNS);
  std::string name;
  std::string label;
  size_t typings = 0;
  size_t terms = 0;
  size_t forms = 0;
  for (; in >> name >> label >> typings >> terms; ++forms) {
    int total = 0;
    for (size_t typing = 0; typing < typings; ++typing) {
      Pattern pattern(terms);
      for (Term& term : pattern) in >> term;
      int firings = 0;
      // Some guards seldom pass.
      const int attempts = total == 0 ? 20 * kAttempts : kAttempts;
      for (int i = 0; i < attempts && firings < kFiringsWanted; ++i) {
        firings += benches[i % 2].attempt(name, pattern,
                                          label == "exact" ? Floats::All : Floats::Ordinary);
      }
      total += firings;
    }
    EXPECT_GT(total, 0) << name << " never fired";
  }
  EXPECT_TRUE(in.eof() && forms > 0) << "cannot read " << SINTER_PATTERNS;
  for (Bench& bench : benches) EXPECT_EQ(bench.validate(), "");
}

}  // namespace
}  // namespace sinter::test
