// The cooperative matrices that a device has.
#include <algorithm>

#include "device/context.hpp"

namespace sinter::device {

#if defined(VK_KHR_cooperative_matrix) && defined(VK_NV_cooperative_matrix2)
namespace {

/// The sign of an integer is given with each operation, so either will do.
bool has_component(const MatrixType& matrix, VkComponentTypeKHR type) {
  if (matrix.is_float) {
    return type <= VK_COMPONENT_TYPE_FLOAT64_KHR && matrix.bits == 16U << type;
  }
  return type >= VK_COMPONENT_TYPE_SINT8_KHR && type <= VK_COMPONENT_TYPE_UINT64_KHR &&
         matrix.bits == 8U << (type - VK_COMPONENT_TYPE_SINT8_KHR) % 4;
}

/// Whether the matrix can be an operand of a product of (m, k) by (k, n), or of multiples of those.
template <class Product>
bool is_operand(const MatrixType& matrix, const Product& product, std::uint32_t m, std::uint32_t n,
                std::uint32_t k, bool multiples) {
  enum Use : std::uint32_t { A, B };
  const auto fits = [&](std::uint32_t rows, std::uint32_t columns, VkComponentTypeKHR type) {
    const bool sized = multiples ? matrix.rows % rows == 0 && matrix.columns % columns == 0
                                 : matrix.rows == rows && matrix.columns == columns;
    return sized && has_component(matrix, type) &&
           matrix.scope == static_cast<std::uint32_t>(product.scope);
  };
  if (matrix.use == A) return fits(m, k, product.AType);
  if (matrix.use == B) return fits(k, n, product.BType);
  return fits(m, n, product.CType) || fits(m, n, product.ResultType);
}

}  // namespace

bool Context::supports(const MatrixType& matrix, std::uint32_t invocations) const {
  const auto fixed = enumerate_as<VkCooperativeMatrixPropertiesKHR>(
      {VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR},
      vk_.GetPhysicalDeviceCooperativeMatrixPropertiesKHR, physical_);
  for (const auto& each : fixed) {
    if (is_operand(matrix, each, each.MSize, each.NSize, each.KSize, false)) return true;
  }
  if (!features_->has("cooperativeMatrixFlexibleDimensions")) return false;
  const auto flexible = enumerate_as<VkCooperativeMatrixFlexibleDimensionsPropertiesNV>(
      {VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_FLEXIBLE_DIMENSIONS_PROPERTIES_NV},
      vk_.GetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV, physical_);
  return std::ranges::any_of(flexible, [&](const auto& each) {
    return (each.scope != VK_SCOPE_WORKGROUP_KHR || each.workgroupInvocations == invocations) &&
           is_operand(matrix, each, each.MGranularity, each.NGranularity, each.KGranularity, true);
  });
}
#else
// These headers cannot ask, so the driver is left to judge.
bool Context::supports(const MatrixType& /*matrix*/, std::uint32_t /*invocations*/) const {
  return true;
}
#endif

}  // namespace sinter::device
