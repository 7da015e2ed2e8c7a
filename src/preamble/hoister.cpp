#include "preamble/hoister.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "preamble/choose.hpp"
#include "preamble/mirror.hpp"
#include "preamble/operations.hpp"
#include "preamble/pressure.hpp"
#include "preamble/reload.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

Preamble::Word kind_of(TypeFacts type) {
  using enum Preamble::Word;
  if (type.kind == ScalarKind::Int) return type.is_signed ? Int : Uint;
  return type.kind == ScalarKind::Bool ? Bool : Float;
}

/// What a stage magnifies, the one before it must not round otherwise either.
void find_last_bits(std::span<Donor> stages) {
  for (Donor& stage : stages) stage.last_bits = analysis::LastBits(*stage.module);
  for (size_t i = stages.size(); i-- > 1;) {
    for (const Feed& feed : stages[i].feeds) {
      stages[i - 1].last_bits.raise(feed.stored, stages[i].last_bits.of(feed.input));
    }
  }
}

/// In straight code, a read is seen to be always made as soon as it is met.
bool needs_survey(const Donor& stage) {
  using enum Op;
  return stage.module->may_have_any({If, Loop, Switch, Scope, FunctionCall}) ||
         stage.module->may_have_any(kIntegerDivisions);
}

}  // namespace

Hoister::Hoister(std::vector<Donor> stages, const PreambleOptions& options, ir::Module& shader)
    : stages_(std::move(stages)),
      options_(options),
      storage_binding_(claim_bindings(stages_, {options.set, options.binding})),
      draft_(shader),
      divisions_(stages_.size()) {
  find_last_bits(stages_);
  if (std::ranges::any_of(stages_, needs_survey)) survey();
  twins_ = mirror_stages(draft_);
}

/// A first copy, which only tells what is uniform, and how much of each buffer is always read.
void Hoister::survey() {
  const auto scratch = std::make_unique_for_overwrite<ir::Module>();
  Draft draft(*scratch);
  const std::vector<Twins> uniform = mirror_stages(draft);
  for (size_t i = 0; i < stages_.size(); ++i) {
    ir::Module& module = *stages_[i].module;
    // Each divisor takes two more words.
    const bool pays = stages_[i].entry && stages_[i].may_round && !is_short_of_registers(module);
    if (pays) divisions_[i] = multiply_for_divisions(module, uniform[i]);
  }
}

std::vector<Twins> Hoister::mirror_stages(Draft& draft) {
  std::vector<Twins> twins(stages_.size());
  for (size_t i = 0; i < stages_.size(); ++i) {
    const Donor& stage = stages_[i];
    if (!stage.entry) continue;
    twins[i] = mirror(stage, i == 0 ? nullptr : &twins[i - 1], draft, extents_, !options_.for_cpu);
    for (uint32_t index = 1; index < stage.module->value_count(); ++index) {
      if (stage.pinned.contains(Value(index))) twins[i].forget(Value(index));
    }
  }
  return twins;
}

std::vector<size_t> Hoister::order() const {
  std::vector<size_t> indices(stages_.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::stable_sort(indices, std::greater(), [&](size_t i) {
    const uint32_t flag = stages_[i].flag;
    return flag == static_cast<uint32_t>(ShaderStage::Fragment) ? UINT32_MAX : flag;
  });
  return indices;
}

bool Hoister::hoist_from(size_t index, bool gives_names) {
  Donor& stage = stages_[index];
  if (!stage.entry) return false;
  const Twins& twins = twins_[index];
  IdSet<Value> replaceable;
  for (uint32_t i = 1; i < stage.module->value_count(); ++i) {
    for (const Value twin : twins.of(Value(i))) replaceable.insert(twin);
  }
  const auto free_words = static_cast<uint32_t>(options_.max_bytes / 4 - words_.size());
  const std::vector<Value> chosen =
      choose_words(draft_, {find_demands(*stage.module, twins), replaceable, stored_, free_words});
  if (chosen.empty()) {
    restore(*stage.module, divisions_[index]);
    return false;
  }

  std::vector<BlockWord> words;
  for (const Value twin : chosen) {
    if (stored_.insert(twin)) {
      indices_[twin] = static_cast<uint32_t>(words_.size());
      words_.push_back(twin);
      layout_.push_back(kind_of(facts_of(draft_.module(), twin)));
    }
    words.push_back({twin, indices_[twin], layout_[indices_[twin]]});
  }
  std::ranges::sort(words, {}, &BlockWord::index);
  reload(*stage.entry, twins, words, {options_.set, options_.binding}, gives_names);
  stage_flags_ |= stage.flag;
  return true;
}

void Hoister::store_block() {
  draft_.store_block(words_, {options_.set, storage_binding_});
  const BlockWord last = {words_.back(), indices_.get(words_.back()), layout_.back()};
  for (const Donor& stage : stages_) {
    extend_block(*stage.module, {options_.set, options_.binding}, last);
  }
}

std::vector<Preamble::Read> Hoister::settle_reads() {
  std::vector<Preamble::Read> reads = draft_.settle_reads();
  if (std::ranges::count(reads, ReadKind::Image, &Preamble::Read::kind) != 0) {
    for (const Donor& stage : stages_) copy_image_capabilities(*stage.module, draft_.module());
  }
  return reads;
}

}  // namespace sinter::preamble
