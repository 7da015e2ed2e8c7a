// The preamble's compute shader, while it is being written.
//
// All that could be hoisted is put in it, and what is not chosen ends as dead code. Its values all
// stand at the top level, so an equal one is always found again, from whichever branch or stage it
// comes. Only what is unsafe to speculate is kept in an If, of which the result is such a value.
//
// It sees each buffer as an array of words, and is SPIR-V 1.0, which every device takes.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "ir/constants.hpp"
#include "ir/import.hpp"
#include "preamble/addresses.hpp"
#include "preamble/lanes.hpp"
#include "rewrite/folding_builder.hpp"

namespace sinter::preamble {

class Draft {
 public:
  /// Makes a compute shader of an empty module.
  explicit Draft(ir::Module& empty);

  ir::Module& module() const { return builder_.module(); }
  ir::Builder& builder() { return builder_; }
  ir::RegionId body() const { return builder_.region(); }
  /// A type that has lanes, or a handle, or an array of those.
  ir::Value copy_type(const ir::Module& source, ir::Value type) {
    return import_declaration(module(), source, type);
  }

  ir::Value always() const { return always_; }
  ir::Value both(ir::Value first, ir::Value second);
  ir::Value negation(ir::Value condition);
  ir::Value select(ir::Value condition, ir::Value yes, ir::Value no);

  /// What `make` returns, which runs only if `condition` holds. Otherwise zero.
  template <class Make>
  ir::Value guarded(ir::Value condition, ir::Value type, Make make) {
    if (condition == always_) return make();
    const ir::Value zero = ir::make_null(module(), type);
    return builder_.build_if(
        condition, {type}, [&](ir::RegionId merge) { builder_.jump(merge, {make()}); },
        [&](ir::RegionId merge) { builder_.jump(merge, {zero}); })[0];
  }

  ir::Value word_type() const { return word_; }
  ir::Value word(uint64_t number) { return make_scalar(module(), word_, number); }
  /// The word at `index`, which lies in the bytes from `first` to `end`.
  ir::Value load_word(Resource buffer, ir::Value index, uint64_t first, uint64_t end);
  ir::Value count_words(Resource buffer);
  /// An image or a sampler, declared as `original` is.
  ir::Value handle_variable(const ir::Module& source, ir::Value original, Binding slot);

  /// Ends the code by storing each of `words` to a buffer at `slot`.
  void store_block(ir::Values words, Binding slot);
  /// Once dead code is gone, cuts each buffer to what is read, and lists that.
  std::vector<Preamble::Read> settle_reads();

 private:
  /// The bytes that may be read, which are none at first.
  struct Reach {
    uint64_t first = kUnbounded;
    uint64_t end = 0;

    void add(Reach other) { *this = {std::min(first, other.first), std::max(end, other.end)}; }
  };

  ir::Value declare_buffer(Resource buffer, uint32_t length, bool is_written);
  void skip_unread_push_constants(ir::Value variable, uint32_t first);
  ir::Value buffer_variable(Resource buffer);
  ir::Value word_pointer(ir::Value variable, ir::Values indices);

  rewrite::FoldingBuilder builder_;
  ir::Value always_;
  ir::Value word_;
  std::map<Resource, ir::Value> buffers_;
  /// By slot, type, and whether it is NonReadable.
  std::map<std::tuple<Binding, ir::Value, bool>, ir::Value> handles_;
  /// For each access to a buffer.
  IdMap<ir::Value, Reach> reaches_;
};

}  // namespace sinter::preamble
