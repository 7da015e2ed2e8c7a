#include "verify/steering.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace sinter::device {
namespace {

constexpr std::uint32_t kTriesPerBranch = 96;
/// For a branch that no input is seen to reach, or behind which all seems to be dead.
constexpr std::uint32_t kTriesWithoutHope = 6;
/// Each costs a compilation, and so must promise one part in `kWorthCompiling` of the code.
constexpr std::uint32_t kMostSpecializations = 6;
constexpr std::uint64_t kWorthCompiling = 25;
constexpr std::size_t kFurthestLook = 256;
constexpr std::size_t kMostEdits = 256;

}  // namespace

Steering::Steering(const Plan& plan, const Coverage& coverage,
                   std::vector<std::uint32_t> free_constants, std::uint32_t seed)
    : plan_(plan),
      coverage_(coverage),
      free_constants_(std::move(free_constants)),
      random_(seed),
      reached_by_(coverage.entries().size()),
      rank_(coverage.entries().size()) {
  const auto add = [&](std::optional<ResourceId> resource, const Contents& contents) {
    for (const Field& field : contents.fields) {
      if (contents.role != Role::Buffer || field.meaning == Meaning::Bulk || !may_steer(field) ||
          everything_.sources.size() == kMostEdits / 2) {
        continue;
      }
      everything_.sources.push_back(std::make_shared<const Spots>(Spots{{resource, &field}}));
    }
  };
  if (!plan.push_constants.empty()) add(std::nullopt, plan.push_constants.back());
  for (ResourceId id = 0; id < plan.contents.size(); ++id) add(id, plan.contents[id]);
}

void Steering::learn(const Draw& draw, const Reach& reach) {
  // A draw is worth keeping for a block if it is sounder than those before it.
  const std::uint32_t soundness = !reach.is_safe() ? 1 : !reach.is_defined() ? 2 : 3;
  const std::uint32_t rank =
      soundness + (reach.is_safe() && !coverage_.lacks(reach.blocks) ? 2 : 0);
  std::shared_ptr<const Draw> kept;
  for (std::size_t i = 0; i < rank_.size(); ++i) {
    if (!reach.blocks[i] || rank <= rank_[i]) continue;
    if (!kept) kept = std::make_shared<const Draw>(draw);
    rank_[i] = rank;
    reached_by_[i].clear();
  }
  if (!kept) return;
  gains_.clear();
  for (std::size_t i = 0; i < rank_.size(); ++i) {
    if (reach.blocks[i] && rank == rank_[i]) reached_by_[i].push_back(kept);
  }
}

/// Dead blocks count for a little, as they are only believed to be dead.
std::uint64_t Steering::weight_behind(std::size_t branch) const {
  const auto& entries = coverage_.entries();
  const std::size_t base = entries[branch].base;
  std::vector<std::uint32_t> pending = entries[branch].block->successors;
  std::set<std::uint32_t> seen;
  std::uint64_t weight = 0;
  bool has_dead = false;
  while (!pending.empty() && seen.size() < kFurthestLook) {
    const Coverage::Entry& entry = entries[base + pending.back()];
    const bool is_new = seen.insert(pending.back()).second;
    pending.pop_back();
    if (!is_new || entry.has_run) continue;
    has_dead |= !entry.block->is_live;
    if (!entry.block->is_live) continue;
    weight += entry.block->weight + 1;
    for (const auto* next : {&entry.block->successors, &entry.block->callees}) {
      pending.insert(pending.end(), next->begin(), next->end());
    }
  }
  return weight == 0 && has_dead ? 1 : weight;
}

Steering::Obstacle& Steering::obstacle_at(std::size_t branch) {
  const auto [obstacle, is_new] = obstacles_.try_emplace(branch);
  if (is_new) {
    const Coverage::Entry& entry = coverage_.entries()[branch];
    Hint& hint = obstacle->second.hint;
    hint = tracers_.try_emplace(entry.flow, *entry.flow, plan_).first->second.trace(*entry.block);
    std::erase_if(hint.specializations,
                  [&](std::uint32_t id) { return std::ranges::count(free_constants_, id) == 0; });
  }
  return obstacle->second;
}

bool Steering::may_specialize(const Hint& hint, std::uint64_t gain) const {
  return !hint.specializations.empty() && specializations_ < kMostSpecializations &&
         gain * kWorthCompiling >= coverage_.weight();
}

/// The one that promises most for the tries that it has had.
std::optional<std::size_t> Steering::choose_branch() {
  const bool is_stale = gains_.empty();
  for (std::size_t i = 0; is_stale && i < rank_.size(); ++i) {
    if (rank_[i] == 0 || !coverage_.entries()[i].block->branches()) continue;
    if (const std::uint64_t gain = weight_behind(i); gain != 0) gains_[i] = gain;
  }
  std::optional<std::size_t> best;
  double best_promise = 0;
  for (const auto& [branch, gain] : gains_) {
    const auto& [hint, tries] = obstacle_at(branch);
    const bool is_dead = gain == 1;
    if (is_dead && hint.sources.empty()) continue;
    if (tries >= (is_dead || hint.sources.empty() ? kTriesWithoutHope : kTriesPerBranch)) continue;
    const double promise = std::sqrt(static_cast<double>(gain)) / (4 + tries);
    if (promise <= best_promise) continue;
    best = branch;
    best_promise = promise;
  }
  return best;
}

std::optional<Draw> Steering::propose() {
  const auto branch = choose_branch();
  if (!branch) return std::nullopt;
  auto& [hint, tries] = obstacle_at(*branch);
  ++tries;
  const auto& parents = reached_by_[*branch];
  Draw draw = *(random_.one_in(2) ? parents.back() : random_.pick(parents));
  if (may_specialize(hint, gains_[*branch]) && (hint.sources.empty() || tries % 32 == 0)) {
    ++specializations_;
    const double value =
        hint.constants.empty() ? tries % 2 : hint.constants[(tries - 1) % hint.constants.size()];
    draw.constants.push_back({random_.pick_early(hint.specializations), value});
    return draw;
  }
  if (random_.one_in(3)) draw.run = random_.below(8 * kRunsPerRound);
  if (random_.one_in(8)) draw.flavour = static_cast<Flavour>(random_.below(kIntegerFlavours + 1));
  if (!hint.solutions.empty() && random_.one_in(2)) {
    solve(draw, hint);
  } else if (!hint.sources.empty()) {
    change(draw, hint);
  }
  if (!everything_.sources.empty() && (hint.sources.empty() || random_.one_in(6))) {
    everything_.constants = hint.constants;
    change(draw, everything_);
  }
  if (draw.edits.size() > kMostEdits)
    draw.edits.erase(draw.edits.begin(), draw.edits.end() - kMostEdits);
  return draw;
}

/// Puts some of the comparisons on their constants, or to one side.
void Steering::solve(Draw& draw, const Hint& hint) {
  for (std::uint32_t count = 1 + random_.below(2 * std::min<std::size_t>(hint.solutions.size(), 4));
       count > 0; --count) {
    Edit& edit = draw.edits.emplace_back(random_.pick(hint.solutions));
    if (edit.spots->size() > 1 && random_.one_in(3)) edit.rarity = 2;
    if (random_.one_in(2)) continue;
    const double scale = edit.spots->front().field->is_integer() ? 1 : random_.between(0.01, 0.5);
    edit.value += (random_.one_in(3) ? -scale : scale) *
                  (random_.one_in(2) ? 1 : std::max(std::abs(edit.value), 1.0));
  }
}

void Steering::change(Draw& draw, const Hint& hint) {
  const auto edit = [&](const std::shared_ptr<const Spots>& spots, double value) {
    draw.edits.push_back({spots, value, spots->size() > 1 && random_.one_in(2) ? 2U : 1U});
  };
  const auto is_integer = [](const auto& spots) { return spots->front().field->is_integer(); };
  // One value for many makes them equal, and makes sizes and strides fit each other.
  if (hint.sources.size() > 1 && random_.one_in(4)) {
    const bool of_integers = is_integer(random_.pick_early(hint.sources));
    const double value = guess(hint, of_integers);
    const std::uint32_t spared = random_.one_in(2) ? 2 : 1000;
    for (const auto& spots : hint.sources) {
      if (is_integer(spots) == of_integers && !random_.one_in(spared)) edit(spots, value);
    }
    return;
  }
  for (std::uint32_t count = 1 + random_.below(3); count > 0; --count) {
    const auto& spots = random_.pick_early(hint.sources);
    edit(spots, guess(hint, is_integer(spots)));
  }
}

/// Mostly on or beside a constant of the condition.
double Steering::guess(const Hint& hint, bool is_integer) {
  if (hint.constants.empty() || random_.one_in(4)) {
    if (random_.one_in(2)) return random_.below(2);
    if (is_integer) return (1 << random_.below(10)) - (random_.one_in(4) ? 1 : 0);
    return std::ldexp(random_.between(random_.one_in(3) ? -1 : 0.5, 1),
                      static_cast<int>(random_.below(20)) - 10);
  }
  const double c = random_.pick_early(hint.constants);
  const double d = random_.pick(hint.constants);
  if (is_integer) {
    const double bit = c >= 0 && c < 31 ? std::exp2(c) : c;
    return random_.pick(
        std::array{c, c, c + 1, c - 1, 2 * c, c + d, std::fmod(c * d, 0x1p31), bit});
  }
  const double step = random_.between(0.01, 0.5) * std::max(std::abs(c), 0.01);
  return random_.pick(std::array{c, c, c + step, c - step, c + 0.5, c - 0.5, c + d, c - d, -c});
}

}  // namespace sinter::device
