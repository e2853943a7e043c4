// Calls one function of a C++ program, with arguments of the types that it declares.
// call.go describes the protocol.
#include <cxxabi.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>
#include <tuple>
#include <typeinfo>

namespace sparkler {

using std::string;

inline string token, function;
inline std::size_t leaves;
inline std::ifstream request;

// Thrown when a value does not fit the type of its parameter.
struct Unfit {};

#define SPARKLER_TRAIT(name, ...)                                    \
    template <class T, class = void> constexpr bool name = false;    \
    template <class T> constexpr bool name<T, std::void_t<__VA_ARGS__>> = true;
SPARKLER_TRAIT(is_range, decltype(std::begin(std::declval<T&>())))
SPARKLER_TRAIT(is_growable, decltype(std::declval<T&>().insert(std::declval<T&>().end(), std::declval<typename T::value_type>())))
SPARKLER_TRAIT(is_keyed, typename T::key_type)
SPARKLER_TRAIT(is_map, typename T::mapped_type)
SPARKLER_TRAIT(is_tuple, decltype(std::tuple_size<T>::value))
SPARKLER_TRAIT(is_optional, decltype(std::declval<T&>().has_value()), typename T::value_type)
#undef SPARKLER_TRAIT

template <class T> constexpr bool is_c_string = std::is_same_v<T, char*> || std::is_same_v<T, const char*>;
template <class T> constexpr bool is_string = std::is_same_v<T, string> || std::is_same_v<T, std::string_view>;

inline string text(std::string_view value, char kind = 's') {
    string word(1, kind);
    for (unsigned char c : value) word += {"0123456789abcdef"[c >> 4], "0123456789abcdef"[c & 15]};
    return word;
}

inline string name_of(const std::type_info& type) {
    const char* name = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    return name ? name : type.name();
}

inline void require(bool fits) {
    if (!fits) throw Unfit();
}

inline string next_word() {
    string word;
    request >> word;
    return word;
}

inline std::size_t count_of(const string& word) {
    require(word[0] == 'l' || word[0] == 'u' || word[0] == 'e' || word[0] == 'm');
    return std::stoul(word.substr(1));
}

inline string bytes_of(const string& word) {
    require(word[0] == 's' || word[0] == 'b');
    string bytes;
    for (std::size_t i = 1; i < word.size(); i += 2) bytes += char(std::stoi(word.substr(i, 2), nullptr, 16));
    return bytes;
}

// Arrays that were made for pointers, with their lengths.
struct Array {
    const void* start;
    std::size_t count;
    bool is_list;
    const Array* next;
};
inline const Array* arrays;

template <class T> void decode(const string& word, T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        require(word[0] == 't');
        value = word[1] == '1';
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        if (sizeof(T) == 1 && word[0] == 's' && word.size() == 3) return void(value = bytes_of(word)[0]);
        require(word[0] == 'i' && std::from_chars(&word[1], &word[word.size()], value).ec == std::errc());
    } else if constexpr (std::is_floating_point_v<T>) {
        require(word[0] == 'i' || word[0] == 'd');
        value = T(std::strtod(&word[1], nullptr));
    } else if constexpr (is_string<T>) {
        value = *new string(bytes_of(word));
    } else if constexpr (std::is_pointer_v<T>) {
        using Item = std::remove_cv_t<std::remove_pointer_t<T>>;
        if (word[0] == 'n') return void(value = nullptr);
        if constexpr (is_c_string<T>) {
            value = (new string(bytes_of(word)))->data();
        } else if constexpr (std::is_default_constructible_v<Item> && !std::is_array_v<Item>) {
            const bool is_list = string("lue").find(word[0]) != string::npos || word == "m0";
            const std::size_t count = is_list ? count_of(word) : 1;
            Item* items = new Item[count + 1]();
            for (std::size_t i = 0; i < count; i++) decode(is_list ? next_word() : word, items[i]);
            arrays = new Array{value = items, count, is_list, arrays};
        } else {
            require(false);
        }
    } else if constexpr (is_optional<T>) {
        if (word[0] != 'n') decode(word, value.emplace());
    } else if constexpr (is_map<T>) {
        require(word[0] == 'm');
        for (std::size_t i = count_of(word); i > 0; i -= 2) {
            std::pair<typename T::key_type, typename T::mapped_type> entry;
            decode(next_word(), entry.first);
            decode(next_word(), entry.second);
            value.insert(entry);
        }
    } else if constexpr (is_growable<T>) {
        require(word[0] != 'm' || word == "m0");
        for (std::size_t i = count_of(word); i > 0; i--) {
            typename T::value_type item{};
            decode(next_word(), item);
            value.insert(value.end(), item);
        }
    } else if constexpr (is_tuple<T>) {
        require(count_of(word) == std::tuple_size_v<T>);
        std::apply([](auto&... items) { (decode(next_word(), items), ...); }, value);
    } else {
        require(false);
    }
}

template <class T> string encode(const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        return value ? "t1" : "t0";
    } else if constexpr (std::is_same_v<T, char>) {
        return text(string(1, value));
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        return "i" + std::to_string(+value);
    } else if constexpr (std::is_floating_point_v<T>) {
        // The shortest digits that stand for it, so that 0.1f is 0.1.
        char digits[64];
        for (int precision = 6; precision <= 17; precision++) {
            std::snprintf(digits, sizeof digits, "d%.*g", precision, double(value));
            if (T(std::strtod(digits + 1, nullptr)) == value) break;
        }
        return digits;
    } else if constexpr (is_string<T>) {
        return text(value);
    } else if constexpr (is_c_string<T>) {
        return value ? text(value) : "n";
    } else if constexpr (std::is_pointer_v<T>) {
        if constexpr (std::is_scalar_v<std::remove_pointer_t<T>> || is_string<std::remove_cv_t<std::remove_pointer_t<T>>>) {
            for (const Array* array = arrays; array; array = array->next) {
                if (array->start != value) continue;
                string words = "l" + std::to_string(array->count);
                for (std::size_t i = 0; i < array->count; i++) words += " " + encode(value[i]);
                return array->is_list ? words : encode(*value);
            }
        }
        return value ? text("<a pointer>", 'o') : "n";
    } else if constexpr (is_optional<T>) {
        return value.has_value() ? encode(*value) : "n";
    } else if constexpr (is_range<const T>) {
        string words;
        std::size_t count = 0;
        for (const auto& item : value) {
            if constexpr (is_map<T>) words += " " + encode(item.first) + " " + encode(item.second), count += 2;
            else words += " " + encode(item), count++;
        }
        return (is_map<T> ? "m" : is_keyed<T> ? "e" : "l") + std::to_string(count) + words;
    } else if constexpr (is_tuple<T>) {
        const auto all = [](const auto&... items) { return (string() + ... + (" " + encode(items))); };
        return "l" + std::to_string(std::tuple_size_v<T>) + std::apply(all, value);
    } else {
        return text("<" + name_of(typeid(T)) + " object>", 'o');
    }
}

inline void say(std::FILE* stream, const string& line) {
    std::cout.flush();
    std::fflush(stdout);
    std::fputs((token + line + "\n").c_str(), stream);
    std::fflush(stream);
}

[[noreturn]] inline void report(const string& event, int count, const string& parts) {
    say(stderr, "u" + std::to_string(count + 1) + " " + text(event) + " " + parts);
    _exit(0);
}

// Reports the exception that is being handled, with the standard ones that it derives from.
[[noreturn]] inline void report_exception() {
    string names = text(name_of(*abi::__cxa_current_exception_type())), message;
    int count = 1;
    const auto add = [&](auto* base) {
        try {
            throw;
        } catch (const std::remove_pointer_t<decltype(base)>& error) {
            names += " " + text(name_of(typeid(*base))), count++, message = error.what();
        } catch (...) {
        }
    };
    std::apply([&](auto... bases) { (add(&bases), ...); }, std::tuple(
        std::invalid_argument(""), std::domain_error(""), std::out_of_range(""), std::length_error(""),
        std::overflow_error(""), std::range_error(""), std::logic_error(""), std::runtime_error(""), std::exception()));
    try {
        throw;
    } catch (const char* thrown) {
        message = thrown;
    } catch (const string& thrown) {
        message = thrown;
    } catch (...) {
    }
    report("raised", 3, "l" + std::to_string(count) + " " + names + " " + text(message) + " s");
}

// Reads the request up to its arguments.
inline void start(const char* path) {
    request.open(path);
    request >> token >> function >> leaves;
}

template <class Result, class... Parameters> void call(Result (*called)(Parameters...)) {
    std::tuple<std::decay_t<Parameters>...> values;
    try {
        decode(next_word(), values);
    } catch (Unfit) {
        report("signature", 1, "s");
    }
    say(stdout, "");
    const auto invoke = [&](auto&... value) -> Result { return called(static_cast<Parameters>(value)...); };
    string returned = "v", left = "l" + std::to_string(leaves);
    try {
        if constexpr (std::is_void_v<Result>) std::apply(invoke, values);
        else returned = encode(std::apply(invoke, values));
    } catch (...) {
        report_exception();
    }
    std::apply([&](const auto&... value) { ((leaves > 0 ? void((leaves--, left += " " + encode(value))) : void()), ...); }, values);
    report("returned", 2, returned + " " + left);
}

}  // namespace sparkler
