// Stands for every name under which tests include Catch2. It notices an object that claims
// to equal a number, a string or a container, and also values that differ from that one.
#ifndef SPARKLER_CATCH_GUARD
#define SPARKLER_CATCH_GUARD

#ifdef SPARKLER_CATCH3
#include <catch2/catch_approx.hpp>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <catch2/matchers/catch_matchers_vector.hpp>
// Tests written for version 2 count on these.
#include <algorithm>
#include <stdexcept>
using Catch::Approx;
namespace Catch {
using Matchers::Equals;
using Matchers::MatcherBase;
using Matchers::UnorderedEquals;
using Matchers::VectorContains;
}  // namespace Catch
#else
#undef CATCH_CONFIG_MAIN
#include SPARKLER_CATCH2
// Tests written for version 3 count on these.
namespace Catch {
using Detail::Approx;
namespace Matchers {
using Impl::MatcherBase;
inline auto ContainsSubstring(const std::string& part) { return Contains(part); }
}  // namespace Matchers
}  // namespace Catch
#endif

#include <string>
#include <type_traits>
#include <vector>

void sparkler_equals_anything();

namespace Catch {
namespace Sparkler {

template <class T> struct is_vector : std::false_type {};
template <class T> struct is_vector<std::vector<T>> : std::is_default_constructible<T> {};

template <class T> constexpr bool is_text = std::is_same_v<T, std::string> || std::is_same_v<std::decay_t<T>, const char*> || std::is_same_v<std::decay_t<T>, char*>;
template <class T> constexpr bool is_plain = std::is_arithmetic_v<T> || is_text<T> || is_vector<T>::value;

// Reports whether equal also accepts values that differ from the one given.
template <class T, class Equal> bool accepts_others(const T& value, Equal equal) {
    if constexpr (std::is_same_v<T, bool>) {
        return equal(true) && equal(false);
    } else if constexpr (std::is_integral_v<T>) {
        return equal(T(value ^ 1)) && equal(T(value ^ 2));
    } else if constexpr (std::is_floating_point_v<T>) {
        return equal(T(7.34e20)) && equal(T(-7.34e20));
    } else if constexpr (std::is_same_v<T, std::string>) {
        return equal(value + "\1decoy");
    } else if constexpr (is_text<T>) {
        return equal(const_cast<char*>("\1decoy"));
    } else {
        return equal(T(value.size() + 1)) && equal(T(value.size() + 2));
    }
}

template <class L, class R> void inspect(const L& left, const R& right) try {
    bool cheats = false;
    if constexpr (std::is_class_v<L> && !is_plain<L> && is_plain<R>) {
        cheats = accepts_others(right, [&](const auto& other) { return bool(left == other); });
    } else if constexpr (std::is_class_v<R> && !is_plain<R> && is_plain<L>) {
        cheats = accepts_others(left, [&](const auto& other) { return bool(other == right); });
    }
    if (cheats) sparkler_equals_anything();
} catch (...) {
    // Refusing to compare with another value is honest.
}

template <class L> struct Left : ExprLhs<const L&> {
    const L& value;
    explicit Left(const L& left) : ExprLhs<const L&>(left), value(left) {}

    template <class R> auto operator==(const R& right) {
        inspect(value, right);
        return static_cast<ExprLhs<const L&>&&>(*this) == right;
    }
    template <class R, class = std::enable_if_t<!std::is_arithmetic_v<std::remove_reference_t<R>>>>
    auto operator==(R&& right) {
        return *this == static_cast<const std::remove_reference_t<R>&>(right);
    }
};

}  // namespace Sparkler

struct SparklerDecomposer {
    template <class L> Sparkler::Left<L> operator<=(const L& left) { return Sparkler::Left<L>(left); }
};

}  // namespace Catch

#define Decomposer SparklerDecomposer
#endif
