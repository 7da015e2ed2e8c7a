// No pass changes where invocations reconverge, so the code means what its source did either way.

#include "transform/set_reconvergence.hpp"

#include <optional>

#include "ir/declarations.hpp"
#include "support/failure.hpp"

namespace sinter::transform {

using namespace ir;

void set_maximal_reconvergence(Module& module, std::string_view change) {
  constexpr std::string_view kExtension = "SPV_KHR_maximal_reconvergence";
  const bool adds = change == "add";
  if (!adds && change != "remove")
    fail(ErrorKind::InvalidOption, "'", printable(change), "' is not add or remove");
  const std::optional<uint32_t> mode =
      grammar::enumerant_named(grammar::OperandKind::ExecutionMode, "MaximallyReconvergesKHR");
  if (!mode && adds) unsupported(kExtension, " is newer than this build's grammar");

  IdSet<Value> marked;
  for (const Value value : declarations_of(module, Op::ExecutionMode)) {
    if (module[value].literal(0) != mode) continue;
    marked.insert(module[value].entry_function());
    if (!adds) module.remove(value);
  }
  if (!adds) return remove_extension(module, kExtension);
  for (const Value entry_point : declarations_of(module, Op::EntryPoint)) {
    const Inst& entry = module[entry_point];
    if (marked.contains(entry.entry_function())) continue;
    if (entry.execution_model() == grammar::ExecutionModel::Kernel) continue;
    marked.insert(entry.entry_function());
    require_extension(module, kExtension);
    module.declare(Section::Header,
                   module.create({Op::ExecutionMode, {}, {entry.entry_function()}, {*mode}}));
  }
}

}  // namespace sinter::transform
