// Vectors and matrices. Lanes and columns past a shape's end are zero, so one size serves for all.

#include "eval/parts.hpp"

namespace sinter::eval {
namespace {

using ir::kMaxLanes;
using ir::Op;
using Vector = std::array<double, kMaxLanes>;
/// By column.
using Matrix = std::array<Vector, kMaxLanes>;

Matrix transposed(const Matrix& m) {
  Matrix result;
  for (uint32_t i = 0; i < kMaxLanes; ++i) {
    for (uint32_t j = 0; j < kMaxLanes; ++j) result[i][j] = m[j][i];
  }
  return result;
}

Matrix without(const Matrix& m, uint32_t column, uint32_t row) {
  Matrix result{};
  for (uint32_t i = 0; i + 1 < kMaxLanes; ++i) {
    for (uint32_t j = 0; j + 1 < kMaxLanes; ++j)
      result[i][j] = m[i + (i >= column)][j + (j >= row)];
  }
  return result;
}

class LinearMath : public FloatMath {
 public:
  using FloatMath::FloatMath;

  std::optional<Matrix> apply(Op op, const Matrix& a, const Matrix& b, const Matrix& c,
                              uint32_t size) {
    const Vector& x = a[0];
    const Vector& y = b[0];
    switch (op) {
      case Op::Transpose: return transposed(a);
      case Op::VectorTimesScalar:
      case Op::MatrixTimesScalar: return by_column([&](uint32_t i) { return scaled(a[i], y[0]); });
      case Op::OuterProduct: return by_column([&](uint32_t i) { return scaled(x, y[i]); });
      case Op::VectorTimesMatrix: return Matrix{dots(x, b)};
      case Op::MatrixTimesVector:
      case Op::MatrixTimesMatrix:
        return by_column([&](uint32_t i) { return dots(b[i], transposed(a)); });
      case Op::Dot: return Matrix{{{dot(x, y)}}};
      case Op::GlslLength: return Matrix{{{length(x)}}};
      case Op::GlslDistance: return Matrix{{{length(difference(x, y))}}};
      case Op::GlslNormalize: return Matrix{divided(x, length(x))};
      case Op::GlslCross: return Matrix{cross(x, y)};
      case Op::GlslReflect: return Matrix{difference(x, scaled(y, multiply(2, dot(y, x))))};
      case Op::GlslFaceForward: return Matrix{scaled(x, dot(c[0], y) < 0 ? 1 : -1)};
      case Op::GlslRefract: return Matrix{refract(x, y, c[0][0])};
      case Op::GlslDeterminant: return Matrix{{{determinant(a, size)}}};
      case Op::GlslMatrixInverse: return inverse(a, size);
      default: return std::nullopt;
    }
  }

 private:
  static Vector by_lane(auto lane) { return {lane(0), lane(1), lane(2), lane(3)}; }
  static Matrix by_column(auto column) { return {column(0), column(1), column(2), column(3)}; }

  Vector scaled(const Vector& x, double factor) {
    return by_lane([&](uint32_t i) { return multiply(x[i], factor); });
  }
  Vector divided(const Vector& x, double divisor) {
    return by_lane([&](uint32_t i) { return divide(x[i], divisor); });
  }
  Vector difference(const Vector& x, const Vector& y) {
    return by_lane([&](uint32_t i) { return subtract(x[i], y[i]); });
  }
  Vector dots(const Vector& x, const Matrix& m) {
    return by_lane([&](uint32_t i) { return dot(x, m[i]); });
  }

  /// A device may add in any order, and fuse.
  double dot(const Vector& x, const Vector& y) {
    double sum = 0;
    for (uint32_t i = 0; i < kMaxLanes; ++i) sum = add(sum, multiply(x[i], y[i]));
    return approximate(sum);
  }
  double length(const Vector& x) { return approximate(std::sqrt(dot(x, x))); }

  Vector cross(const Vector& x, const Vector& y) {
    const auto area = [&](uint32_t i, uint32_t j) {
      return approximate(subtract(multiply(x[i], y[j]), multiply(y[i], x[j])));
    };
    return {area(1, 2), area(2, 0), area(0, 1)};
  }

  Vector refract(const Vector& incident, const Vector& normal, double eta) {
    const double cosine = dot(normal, incident);
    const double k =
        subtract(1, multiply(multiply(eta, eta), subtract(1, multiply(cosine, cosine))));
    if (k < 0) return {};
    const double bend = add(multiply(eta, cosine), approximate(std::sqrt(k)));
    return difference(scaled(incident, eta), scaled(normal, bend));
  }

  double cofactor(const Matrix& m, uint32_t size, uint32_t column, uint32_t row) {
    const double smaller = determinant(without(m, column, row), size - 1);
    return (column + row) % 2 == 0 ? smaller : -smaller;
  }

  double determinant(const Matrix& m, uint32_t size) {
    if (size == 0) return 1;
    return dot(m[0], by_lane([&](uint32_t i) { return i < size ? cofactor(m, size, 0, i) : 0; }));
  }

  std::optional<Matrix> inverse(const Matrix& m, uint32_t size) {
    const double divisor = determinant(m, size);
    if (divisor == 0) return std::nullopt;
    Matrix result{};
    for (uint32_t i = 0; i < size; ++i) {
      for (uint32_t j = 0; j < size; ++j) result[i][j] = divide(cofactor(m, size, j, i), divisor);
    }
    return result;
  }
};

}  // namespace

std::optional<Computed> compute_linear(Op op, const Shape& result, Operands operands) {
  LinearMath math(result.width);
  std::array<Matrix, 3> inputs{};
  if (operands.size() > inputs.size()) return std::nullopt;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Shape& shape = operands[i].shape;
    if (shape.kind != result.kind || shape.width != result.width) return std::nullopt;
    for (uint32_t column = 0; column < shape.columns; ++column) {
      for (uint32_t lane = 0; lane < shape.lanes; ++lane) {
        inputs[i][column][lane] = math.read(operands[i].columns[column][lane]);
      }
    }
  }
  const std::optional<Matrix> output =
      math.apply(op, inputs[0], inputs[1], inputs[2], operands[0].shape.lanes);
  if (!output) return std::nullopt;
  Computed computed;
  for (uint32_t column = 0; column < result.columns; ++column) {
    for (uint32_t lane = 0; lane < result.lanes; ++lane) {
      computed.columns[column][lane] = math.write((*output)[column][lane]);
    }
  }
  return with_fidelity(computed, math.fidelity());
}

}  // namespace sinter::eval
