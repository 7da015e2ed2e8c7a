// What a custom pass adds to a stage's interface. Each function gives what is there already, if
// that is the same, and otherwise adds it, or fails if something else is in the way.
#pragma once

#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "stage/bindings.hpp"
#include "stage/stage.hpp"

namespace sinter::pipeline {

class Declarations {
 public:
  Declarations(ir::Module& module, bool keeps_names) : stage_(module), keeps_names_(keeps_names) {}

  stage::Stage& stage() { return stage_; }

  stage::Place varying(grammar::StorageClass storage, uint32_t location, ir::Value type,
                       bool is_flat, std::string_view name);
  stage::Place built_in(grammar::StorageClass storage, uint32_t which, ir::Value type);
  /// Of the push constants, which have no binding, or of a Uniform or StorageBuffer.
  stage::Place member(grammar::StorageClass storage, stage::Binding binding, uint32_t offset,
                      ir::Value type, std::string_view name);
  /// An image, a sampler, or an array of them.
  stage::Place handle(stage::Binding binding, ir::Value type, std::string_view name);
  /// `initial` is a scalar constant.
  ir::Value constant(uint32_t id, ir::Value initial, std::string_view name);

 private:
  /// Its storage class, its type, and the numbers that place it.
  using Request = std::tuple<grammar::StorageClass, ir::Value, uint32_t, stage::Binding>;

  template <class Declare>
  stage::Place once(const Request& request, Declare declare);
  std::vector<ir::Value> find_blocks(grammar::StorageClass storage, stage::Binding binding) const;
  stage::Place add_member(grammar::StorageClass storage, stage::Binding binding, uint32_t offset,
                          ir::Value type, std::string_view name);
  std::string_view kept(std::string_view name) const;

  stage::Stage stage_;
  ir::Module& module_ = stage_.module();
  bool keeps_names_;
  /// A pass may ask at every instruction, and looking takes a walk.
  std::map<Request, stage::Place> answers_;
};

}  // namespace sinter::pipeline
