// A device only approximates `sin` and its like, and a compiler that folds one gets other last
// bits. In `fract(sin(u.seed) * 43758.5)` those are the leading digits. No constant could be hidden
// from the driver's compiler, so such a uniform is still read.

#include "bake/hashes.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "analysis/last_bits.hpp"
#include "bake/blocks.hpp"
#include "bake/dependence.hpp"
#include "ir/walk.hpp"

namespace sinter::bake {
namespace {

using namespace ir;

constexpr std::array kApproximated = {
    Op::GlslSin,   Op::GlslCos,  Op::GlslTan,  Op::GlslAsin, Op::GlslAcos,  Op::GlslAtan,
    Op::GlslAtan2, Op::GlslSinh, Op::GlslCosh, Op::GlslTanh, Op::GlslAsinh, Op::GlslAcosh,
    Op::GlslAtanh, Op::GlslPow,  Op::GlslExp,  Op::GlslExp2, Op::GlslLog,   Op::GlslLog2};

}  // namespace

IdSet<Value> find_hash_seeds(const Module& module,
                             const std::function<bool(const Inst&)>& is_known) {
  IdSet<Value> seeds;
  if (std::ranges::none_of(kApproximated, [&](Op op) { return module.may_have(op); })) return seeds;
  std::vector<Dependence::Read> reads;
  std::vector<Value> approximated;
  walk(module, [&](Value value, const Inst& inst) {
    if (inst.op == Op::Load && may_be_uniform(module, inst.pointer())) reads.push_back({value, 0});
    if (inst.has(Trait::Costly) && std::ranges::count(kApproximated, inst.op) != 0)
      approximated.push_back(value);
  });
  if (reads.empty() || approximated.empty()) return seeds;

  // Most shaders stop at this first look, which takes every uniform to be known.
  const Dependence on_any(module, reads, 0);
  std::erase_if(approximated, [&](Value value) { return on_any.settling(value) == 0; });
  if (approximated.empty()) return seeds;
  const analysis::LastBits last_bits(module);
  std::erase_if(approximated, [&](Value value) { return last_bits.may_move(value); });
  if (approximated.empty()) return seeds;

  std::erase_if(reads, [&](const Dependence::Read& read) { return !is_known(module[read.load]); });
  // Past the limit, loads share a source, and so a fate.
  for (size_t i = 0; i < reads.size(); ++i) reads[i].source = i % Dependence::kMaxSources;
  std::vector<bool> is_seed(std::min(reads.size(), Dependence::kMaxSources));
  for (size_t first = 0; first < is_seed.size(); first += Dependence::kBatch) {
    const Dependence dependence(module, reads, first);
    for (const Value value : approximated)
      dependence.for_each(dependence.settling(value), [&](size_t i) { is_seed[i] = true; });
  }
  for (const auto& [load, source] : reads) {
    if (is_seed[source]) seeds.insert(load);
  }
  return seeds;
}

}  // namespace sinter::bake
