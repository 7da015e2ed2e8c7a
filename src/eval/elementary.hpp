// The elementary functions, made of operations that IEEE 754 defines to the last bit. The C
// library's differ between hosts, and so would the constants that they fold.
//
// Each argument must be a value that a 32-bit float can hold, which is all that GLSL.std.450
// allows. A result is then within 2^-44 of the true one, relatively, so that it nearly always
// rounds to the nearest float, and always to an exact one. Infinities, NaNs and zeros behave as in
// C.
#pragma once

namespace sinter::eval::elementary {

double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);
double sinh(double x);
double cosh(double x);
double tanh(double x);
double asinh(double x);
double acosh(double x);
double atanh(double x);
double exp(double x);
double exp2(double x);
double log(double x);
double log2(double x);
double pow(double x, double y);

}  // namespace sinter::eval::elementary
