#include "text/numbers.hpp"

#include <gtest/gtest.h>

#include <random>

namespace sinter::text {
namespace {

using ir::ScalarKind;

ir::TypeFacts scalar(ScalarKind kind, uint8_t width, bool is_signed = false) {
  ir::TypeFacts facts{};
  facts.kind = kind;
  facts.width = width;
  facts.lanes = 1;
  facts.is_signed = is_signed;
  return facts;
}

const ir::TypeFacts kHalf = scalar(ScalarKind::Float, 16);
const ir::TypeFacts kSingle = scalar(ScalarKind::Float, 32);
const ir::TypeFacts kDouble = scalar(ScalarKind::Float, 64);
const ir::TypeFacts kByte = scalar(ScalarKind::Int, 8, true);

TEST(Numbers, EveryHalfComesBack) {
  for (uint64_t bits = 0; bits <= 0xFFFF; ++bits) {
    ASSERT_EQ(parse_number(kHalf, format_number(kHalf, bits)), bits) << format_number(kHalf, bits);
  }
}

TEST(Numbers, RandomWordsOfEveryTypeComeBack) {
  std::mt19937_64 random(1);
  for (const ir::TypeFacts type :
       {kHalf, kSingle, kDouble, kByte, scalar(ScalarKind::Int, 16), scalar(ScalarKind::Int, 64),
        scalar(ScalarKind::Int, 32, true), scalar(ScalarKind::Int, 64, true)}) {
    for (int i = 0; i < 20000; ++i) {
      // Shifting reaches denormals and small integers.
      const uint64_t bits = random() >> (type.width == 64 ? 0 : 32) >> (i % 2 * i / 2 % 32);
      ASSERT_EQ(parse_number(type, format_number(type, bits)), bits) << format_number(type, bits);
    }
  }
}

TEST(Numbers, AreAsShortAsTheirTypeAllows) {
  EXPECT_EQ(format_number(kHalf, 0x2E66), "0.1");
  EXPECT_EQ(format_number(kHalf, 0x7BFF), "65504.0");
  EXPECT_EQ(format_number(kHalf, 0x0001), "6e-08");
  EXPECT_EQ(format_number(kSingle, 0x3DCCCCCD), "0.1");
  EXPECT_EQ(format_number(kSingle, 0x80000000), "-0.0");
  EXPECT_EQ(format_number(kSingle, 0xFF800000), "-inf");
  EXPECT_EQ(format_number(kDouble, 0x3FB999999999999A), "0.1");
  EXPECT_EQ(format_number(kByte, 0xFFFFFF80), "-128");
}

TEST(Numbers, BitsAreGivenWhereAValueWouldLoseThem) {
  EXPECT_EQ(format_number(kSingle, 0xFF800001), "0xff800001");
  EXPECT_EQ(format_number(kByte, 0x80), "0x80");
}

TEST(Numbers, HalvesRoundToEven) {
  EXPECT_EQ(parse_number(kHalf, "2049"), 0x6800U);
  EXPECT_EQ(parse_number(kHalf, "2051"), 0x6802U);
  EXPECT_EQ(parse_number(kHalf, "65519"), 0x7BFFU);
}

TEST(Numbers, WhatDoesNotFitIsRefused) {
  for (const char* text : {"128", "-129", "1.0", "", "0x", "0x100000000", "1x"}) {
    EXPECT_EQ(parse_number(kByte, text), std::nullopt) << text;
  }
  EXPECT_EQ(parse_number(scalar(ScalarKind::Int, 16), "65536"), std::nullopt);
  EXPECT_EQ(parse_number(scalar(ScalarKind::Int, 32), "-1"), std::nullopt);
  EXPECT_EQ(parse_number(kHalf, "65520"), std::nullopt);
  EXPECT_EQ(parse_number(kSingle, "1e39"), std::nullopt);
  EXPECT_EQ(parse_number(kSingle, "nan"), std::nullopt);
}

}  // namespace
}  // namespace sinter::text
