// Puts a real buffer behind every address that BEFORE reads, and behind those in these buffers.
// They lie in the context's arena, so both sides see the same addresses, even on two rigs.
#include <algorithm>
#include <deque>
#include <list>
#include <map>

#include "verify/address_map.hpp"
#include "verify/plan.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

class AddressPlanner {
 public:
  using Links = AddressMap::Links;

  AddressPlanner(Plan& plan, const Arena& arena, std::uint32_t invocations)
      : plan_(plan), arena_(arena), invocations_(invocations) {}

  /// Without a resource, the links are in the push constants.
  void add(std::optional<ResourceId> resource, Links links) {
    holders_.push_back({resource, std::move(links)});
  }

  void run() {
    for (; !holders_.empty(); holders_.pop_front()) {
      const Holder& holder = holders_.front();
      for (auto link = holder.links.begin(); link != holder.links.end();) {
        const std::uint64_t offset = link->first;
        Views views;
        for (; link != holder.links.end() && link->first == offset; ++link) {
          views.push_back(link->second);
        }
        const VkDeviceAddress address = choose_address(holder, offset, views);
        const auto bytes = std::as_bytes(std::span(&address, 1));
        plan_.pins.push_back({holder.resource, offset, {bytes.begin(), bytes.end()}});
      }
    }
  }

 private:
  using Views = std::vector<const AddressMap::View*>;

  /// The length of a list, and the height of a tree.
  static constexpr std::uint32_t kLinkedLevels = 6;
  /// The addresses of one member, at one level, take turns among this many buffers.
  static constexpr std::size_t kTargetsPerMember = 3;

  struct Holder {
    std::optional<ResourceId> resource;
    Links links;
    /// How many addresses lead to it.
    std::uint32_t level = 0;
  };

  struct Pool {
    std::vector<VkDeviceAddress> addresses;
    std::size_t turn = 0;
  };

  VkDeviceAddress choose_address(const Holder& holder, std::uint64_t offset, const Views& views) {
    std::map<std::uint32_t, Pool>& levels = pools_[views];
    if (holder.level >= kLinkedLevels && !levels.empty()) {
      // A shader that looks for null would never leave a ring, and one that does not would use it.
      const bool ends = std::ranges::any_of(
          views, [](const AddressMap::View* view) { return view->map->compares_addresses(); });
      return ends ? 0 : levels.begin()->second.addresses.front();
    }
    Pool& pool = levels[holder.level];
    if (pool.addresses.size() < kTargetsPerMember) {
      pool.addresses.push_back(add_target(holder, offset, views));
    }
    return pool.addresses[pool.turn++ % kTargetsPerMember];
  }

  /// As with a binding, the longest view describes the buffer. It has the addresses of them all.
  VkDeviceAddress add_target(const Holder& holder, std::uint64_t offset, const Views& views) {
    Contents longest;
    Links links;
    for (const AddressMap::View* view : views) {
      AddressMap::Target target = view->map->make_target(*view, invocations_);
      if (target.contents.bytes() > longest.bytes()) longest = std::move(target.contents);
      links.merge(target.links);
    }
    longest.label =
        concat(holder.resource ? plan_.contents[*holder.resource].label : "push constants",
               ", address at byte ", offset);
    const std::size_t start = end_ + Arena::kMargin;
    end_ =
        start + (longest.bytes() + Arena::kAlignment - 1) / Arena::kAlignment * Arena::kAlignment;
    if (end_ + Arena::kMargin > arena_.bytes.size()) {
      throw Unsupported("the buffers behind the addresses are too large to fill");
    }
    const ResourceId id = plan_.add_buffer(std::move(longest), true);
    plan_.layout.resources[id].arena_offset = start;
    holders_.push_back({id, std::move(links), holder.level + 1});
    return arena_.address + start;
  }

  Plan& plan_;
  const Arena& arena_;
  std::uint32_t invocations_;
  std::deque<Holder> holders_;
  std::map<Views, std::map<std::uint32_t, Pool>> pools_;
  std::size_t end_ = 0;
};

}  // namespace

void plan_addresses(Plan& plan, const Context& context, const Program& before, const Program& after,
                    std::uint32_t invocations) {
  const auto trace = [](const Program& program) {
    std::list<AddressMap> maps;
    for (const Stage& stage : program) {
      if (stage.declares(spv::Capability::PhysicalStorageBufferAddresses)) {
        maps.emplace_back(stage.binary());
      }
    }
    return maps;
  };
  const std::list<AddressMap> maps = trace(before);
  trace(after);  // It gets BEFORE's addresses, and may not make up any of its own.
  if (maps.empty()) return;

  AddressPlanner planner(plan, context.arena(), invocations);
  AddressMap::Links pushed;
  for (const AddressMap& map : maps) {
    map.find_in_push_constants(plan.layout.push_constant_bytes, pushed);
  }
  planner.add(std::nullopt, std::move(pushed));
  for (const Descriptor& descriptor : plan.layout.descriptors) {
    if (descriptor.type != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
        descriptor.type != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
      continue;
    }
    AddressMap::Links links;
    const std::size_t bytes = plan.layout.resources[descriptor.resources.front()].bytes;
    for (const AddressMap& map : maps) {
      map.find_in_buffer(descriptor.set, descriptor.binding, bytes, links);
    }
    for (const ResourceId id : std::set(descriptor.resources.begin(), descriptor.resources.end())) {
      planner.add(id, links);
    }
  }
  planner.run();
}

}  // namespace sinter::device
