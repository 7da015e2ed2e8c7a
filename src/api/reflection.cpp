// sinter.h: reflection.
#include "api/boundary.hpp"
#include "ir/duties.hpp"
#include "reflect/reflect.hpp"

using namespace sinter;
using namespace sinter::api;

const SinterError* sinter_reflect(const SinterModule* module, const SinterReflection** reflection) {
  return guarded([&] {
    const SinterReflection*& made = result(reflection);
    made = hand_out<SinterReflection>(reflecting::describe(required(module, "module").ir));
  });
}

const char* sinter_built_in_name(uint32_t built_in) {
  return reflecting::enumerant_name(grammar::OperandKind::BuiltIn, built_in).data();
}

const char* sinter_execution_model_name(uint32_t execution_model) {
  return reflecting::enumerant_name(grammar::OperandKind::ExecutionModel, execution_model).data();
}

const char* sinter_topic_name(uint32_t topic) { return ir::topic_name(ir::Topic{topic}).data(); }
