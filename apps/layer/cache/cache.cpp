#include "layer/cache/cache.hpp"

#include <algorithm>
#include <utility>

namespace sinter::layer {
namespace {

constexpr std::uint64_t kMostMemory = 32 << 20;

// Only the build that packed an entry can find it, so the format needs no version.

class Packer {
 public:
  Words words;

  void number(auto value) { words.push_back(static_cast<std::uint32_t>(value)); }
  void length(const auto& items) { number(items.size()); }
  void presence(const auto& optional) { number(optional.has_value()); }
  void items(const auto& items) { words.insert(words.end(), items.begin(), items.end()); }
};

/// What is missing reads as zero, so that even an entry with a forged checksum is safe to unpack.
class Unpacker {
 public:
  explicit Unpacker(std::span<const std::uint32_t> words) : rest_(words) {}

  template <class T>
  void number(T& value) {
    value = static_cast<T>(next());
  }
  void length(auto& items) {
    const std::size_t length = next();
    items.resize(std::min(length, rest_.size()));
  }
  template <class T>
  void presence(std::optional<T>& optional) {
    if (next() != 0) optional = T();
  }
  void items(auto& items) {
    std::copy_n(rest_.begin(), items.size(), items.begin());
    rest_ = rest_.subspan(items.size());
  }

 private:
  std::uint32_t next() {
    if (rest_.empty()) return 0;
    return std::exchange(rest_, rest_.subspan(1)).front();
  }

  std::span<const std::uint32_t> rest_;
};

/// Packs or unpacks.
void transfer(auto& words, auto& outcome) {
  words.number(outcome.linked);
  words.length(outcome.reason);
  words.items(outcome.reason);
  auto& [attachments, changed_stages, swizzle] = outcome.state;
  words.number(changed_stages);
  for (auto& component : swizzle) words.number(component);
  for (auto& attachment : attachments) {
    words.presence(attachment);
    if (!attachment) continue;
    auto& [mask, uses_destination, reads_destination, input_index, src_color, dst_color, color_op,
           src_alpha, dst_alpha, alpha_op] = *attachment;
    for (auto* number : {&src_color, &dst_color, &color_op, &src_alpha, &dst_alpha, &alpha_op}) {
      words.number(*number);
    }
    words.number(mask);
    words.number(uses_destination);
    words.number(reads_destination);
    words.presence(input_index);
    if (input_index) words.number(*input_index);
  }
  for (auto& code : outcome.code) {
    words.length(code);
    words.items(code);
  }
}

Words pack(const Outcome& outcome) {
  Packer packer;
  transfer(packer, outcome);
  return std::move(packer.words);
}

Outcome unpack(const Words& entry, const Job& job, std::string_view source) {
  Outcome outcome = {.code = std::vector<Words>(job.shaders.size()), .cache = source};
  Unpacker unpacker(entry);
  transfer(unpacker, outcome);
  return outcome;
}

}  // namespace

void Cache::open(const CacheSettings& settings) {
  memory_limit_ = std::min(settings.limit, kMostMemory);
  if (!settings.folder.empty()) folder_.emplace(settings.folder, settings.limit);
}

Outcome Cache::compile(const Job& job, const Settings& settings) {
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome =
      memory_limit_ != 0 ? find_or_compile(job, settings) : layer::compile(job, settings);
  outcome.time = std::chrono::steady_clock::now() - start;
  return outcome;
}

Outcome Cache::find_or_compile(const Job& job, const Settings& settings) {
  const Digest key = key_of(job, settings);
  if (const Entry entry = recall(key)) return unpack(*entry, job, "memory");
  if (std::optional<Words> words = folder_ ? folder_->read(key) : std::nullopt) {
    const Entry entry = std::make_shared<const Words>(*std::move(words));
    remember(key, entry);
    return unpack(*entry, job, "disk");
  }
  Outcome outcome = layer::compile(job, settings);
  // A failure may not happen again: memory may have been short.
  if (!outcome.is_compiled()) return outcome;
  const Entry entry = std::make_shared<const Words>(pack(outcome));
  remember(key, entry);
  if (folder_) writer_.post([this, key, entry] { save(key, *entry); });
  return outcome;
}

Cache::Entry Cache::recall(const Digest& key) {
  const std::lock_guard lock(mutex_);
  const auto found = places_.find(key);
  if (found == places_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->second;
}

void Cache::remember(const Digest& key, const Entry& entry) {
  const std::lock_guard lock(mutex_);
  // Another thread may have had the same job.
  if (places_.contains(key)) return;
  entries_.emplace_front(key, entry);
  places_[key] = entries_.begin();
  bytes_ += std::span(*entry).size_bytes();
  for (; bytes_ > memory_limit_; entries_.pop_back()) {
    bytes_ -= std::span(*entries_.back().second).size_bytes();
    places_.erase(entries_.back().first);
  }
}

void Cache::save(const Digest& key, const Words& entry) {
  const std::error_code error = folder_->write(key, entry);
  if (!error || std::exchange(has_warned_, true)) return;
  warn("cannot write the cache in " + folder_->path().string() + ": " + error.message() +
       "; set SINTER_CACHE_DIR to another folder, or SINTER_CACHE=0");
}

}  // namespace sinter::layer
