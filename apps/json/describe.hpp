// What the files that describe state and layouts have in common.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "json/fields.hpp"

namespace sinter::json {

inline constexpr bool kRequired = true;

template <class T>
using Describer = void (*)(Fields&, T&);

template <class T>
void object(Fields& f, Key key, std::optional<T>& member, Describer<T> describe) {
  f.object(key, member.has_value(), [&](Fields& inner) {
    if (!member) member = T{};
    describe(inner, *member);
  });
}

template <class T>
void objects(Fields& f, Key key, std::size_t most, std::vector<T>& list, Describer<T> describe) {
  f.objects(key, most, std::vector<bool>(list.size(), true), [&](Fields& inner, std::size_t i) {
    list.resize(std::max(list.size(), i + 1));
    describe(inner, list[i]);
  });
}

Fields::DescribeFixed one_of(const Enumeration& names);
/// What every VkSomethingCreateInfo starts with.
void describe_header(Fields& f);
void describe_color_output(Fields& f, state::ColorOutput& c);

}  // namespace sinter::json
