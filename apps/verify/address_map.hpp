// Where a module expects buffer device addresses, and what it expects to find behind them.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "verify/address_trace.hpp"
#include "verify/constants.hpp"
#include "verify/field.hpp"
#include "verify/program.hpp"

namespace sinter::device {

class AddressMap {
 public:
  /// One way in which the module looks at the memory behind an address.
  struct View {
    const AddressMap* map;
    Id pointee;
    /// As `AddressTrace::step`.
    std::uint64_t step = 0;
  };
  /// By the byte at which each address starts. Addresses of one member have the same views.
  using Links = std::multimap<std::uint64_t, const View*>;

  struct Target {
    Contents contents;
    Links links;
  };

  /// Throws `Unsupported` unless every address comes from a word that can be filled.
  explicit AddressMap(const Binary& binary) : AddressMap(with_plain_constants(binary.spirv)) {}
  AddressMap(const AddressMap&) = delete;

  /// These add the addresses among the first `bytes` of a block.
  void find_in_push_constants(std::uint64_t bytes, Links& links) const;
  void find_in_buffer(std::uint32_t set, std::uint32_t binding, std::uint64_t bytes,
                      Links& links) const;
  /// What suits one of this map's views, with room for `elements` wherever it is indexed.
  Target make_target(const View& view, std::uint32_t elements) const;

  /// Whether the module may compare an address with null, as at the end of a list.
  bool compares_addresses() const { return compares_addresses_; }

 private:
  explicit AddressMap(const Words& plain);

  void describe_types();
  /// Returns false if it is always null.
  bool add_pointer(const Instruction& pointer);
  void find_in(Id type, Cell cell, std::uint64_t offset, std::uint64_t end, Links& links) const;
  const reflection::Type& describe(Id type) const { return types_.types[indices_.at(type)]; }

  Code code_;
  ValueFlow flow_;
  /// Describes every struct, array and pointee, by `indices_`.
  Reflection types_;
  std::map<Id, reflection::TypeIndex> indices_;
  /// By an address's low word, then by pointee.
  std::map<CellWord, std::map<Id, View>> views_;
  bool compares_addresses_ = false;
  std::size_t budget_ = std::size_t{1} << 22;
};

}  // namespace sinter::device
