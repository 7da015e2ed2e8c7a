#include "api/boundary.hpp"

#include <algorithm>
#include <cstring>

namespace sinter::api {
namespace {

static_assert(ErrorKind{SINTER_ERROR_INVALID_INPUT} == ErrorKind::InvalidInput &&
              ErrorKind{SINTER_ERROR_UNSUPPORTED} == ErrorKind::Unsupported &&
              ErrorKind{SINTER_ERROR_INVALID_OPTION} == ErrorKind::InvalidOption &&
              ErrorKind{SINTER_ERROR_INTERNAL} == ErrorKind::Internal);

constexpr Labelled<SinterError> kOutOfMemory = {nullptr, {SINTER_ERROR_INTERNAL, "out of memory"}};

Error describe_exception() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.error();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return {ErrorKind::Internal, error.what()};
  } catch (...) {
    return {ErrorKind::Internal, "a callback threw an exception"};
  }
}

}  // namespace

const SinterError* current_error() noexcept {
  try {
    return hand_out<SinterError>(
        describe_exception(), [](detail::ToC& /*copy*/, const Error& error, SinterError& twin) {
          twin = {static_cast<uint32_t>(error.kind), error.message.c_str()};
        });
  } catch (const std::bad_alloc&) {
    return &kOutOfMemory.twin;
  }
}

void check_options(const Options& options) {
  if (options.level > Level::None) fail(ErrorKind::InvalidOption, "there is no such level");
  if (options.discard > Discard::Terminate)
    fail(ErrorKind::InvalidOption, "there is no such meaning of discard");
  if (options.avoid >= 2 * kAvoidMixedSign)
    fail(ErrorKind::InvalidOption, "there is no such form to avoid");
  for (const CustomPass& pass : options.custom_passes) {
    if (pass.name.empty() || !pass.visit || pass.place > CustomPass::Place::Last) {
      fail(ErrorKind::InvalidOption, "a custom pass needs a name, a function and a place");
    }
  }
}

Options options_in(const SinterOptions* twin) {
  auto options = copy_in<Options>(twin);
  check_options(options);
  return options;
}

// Nothing may throw once a module is held, as it would then be destroyed.
Borrowed::Borrowed(SinterModule* const* handles, size_t count) {
  const std::span<SinterModule* const> given = array(handles, count, "the array of modules");
  for (auto at = given.begin(); at != given.end(); ++at) {
    if (std::find(given.begin(), at, &required(*at, "a module")) != at)
      fail(ErrorKind::InvalidOption, "a module is given twice");
  }
  modules_.reserve(count);
  for (SinterModule* const handle : given) modules_.emplace_back(handle);
}

Borrowed::~Borrowed() {
  for (Module& module : modules_) module.release();
}

}  // namespace sinter::api

const char* sinter_version() { return SINTER_VERSION; }

void sinter_free(const void* result) {
  if (result == nullptr) return;
  sinter::api::Owner* owner = nullptr;
  std::memcpy(&owner, static_cast<const std::byte*>(result) - sizeof(void*), sizeof(void*));
  delete owner;
}
