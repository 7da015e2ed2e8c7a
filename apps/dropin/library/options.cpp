// The optimiser's options belong to SPIRV-Tools' core library, which has functions to set them and
// none to get them. Their layout is in no installed header, and changes between releases. So it is
// learnt from the library that is loaded: each member lies where its setter changes a byte.

#include "dropin/library/options.hpp"

#include <cstddef>
#include <cstring>
#include <spirv-tools/libspirv.hpp>

namespace sinter::dropin {
namespace {

/// The search ends within the object, since `set` changes some byte of it.
template <class Set>
std::size_t offset_set_by(const void* object, Set set) {
  const auto* const bytes = static_cast<const unsigned char*>(object);
  for (std::size_t offset = 0;; ++offset) {
    set(false);
    const unsigned char before = bytes[offset];
    set(true);
    if (bytes[offset] != before) return offset;
  }
}

struct Offsets {
  Offsets() {
    spvtools::OptimizerOptions options;
    const spv_optimizer_options raw = options;
    run_validator = offset_set_by(raw, [&](bool on) { options.set_run_validator(on); });
    max_id_bound = offset_set_by(raw, [&](bool on) { options.set_max_id_bound(on ? ~0U : 0U); });
    preserve_bindings = offset_set_by(raw, [&](bool on) { options.set_preserve_bindings(on); });
    preserve_spec_constants =
        offset_set_by(raw, [&](bool on) { options.set_preserve_spec_constants(on); });

    // The validator's options are a member, by value.
    spvtools::ValidatorOptions inner;
    const auto set_both = [&](bool on) {
      inner.SetRelaxStructStore(on);
      options.set_validator_options(inner);
    };
    validator = offset_set_by(raw, set_both) -
                offset_set_by(static_cast<spv_validator_options>(inner), set_both);
  }

  std::size_t run_validator;
  std::size_t max_id_bound;
  std::size_t preserve_bindings;
  std::size_t preserve_spec_constants;
  std::size_t validator;
};

}  // namespace

RunOptions read_options(spv_const_optimizer_options options) {
  static const Offsets at;
  const auto* const bytes = reinterpret_cast<const unsigned char*>(options);
  RunOptions read = {.preserve_bindings = bytes[at.preserve_bindings] != 0,
                     .preserve_spec_constants = bytes[at.preserve_spec_constants] != 0};
  std::memcpy(&read.max_id_bound, bytes + at.max_id_bound, sizeof read.max_id_bound);
  if (bytes[at.run_validator] != 0) {
    read.validator = reinterpret_cast<spv_const_validator_options>(bytes + at.validator);
  }
  return read;
}

}  // namespace sinter::dropin
