#pragma once

#include "ir/module.hpp"

namespace sinter::ir {

/// For a walk that looks at debug records and removes instructions. A removed instruction passes
/// its records to the next, so along a run of removals the walk would meet them again and again.
class RecordCursor {
 public:
  explicit RecordCursor(const Module& module) : module_(module) {}

  /// The records in front of `value`, less those that came from the instruction last asked about.
  Chain<Module, Value> unseen(Value value) {
    const Value first = value == next_ ? first_of_next_ : module_.first_record(value);
    next_ = module_[value].next;
    first_of_next_ = module_.first_record(next_);
    return module_.list(first);
  }

 private:
  const Module& module_;
  Value next_;
  Value first_of_next_;
};

}  // namespace sinter::ir
