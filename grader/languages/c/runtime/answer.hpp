// What a driver of calls uses in C++, from C++11 on. It is compiled with -fno-access-control.
#include "answer.h"

#include <cxxabi.h>
#include <exception>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace grader_driver {

template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};
template <bool B> using If = typename std::enable_if<B>::type;
template <class T> using Bare = typename std::remove_cv<typename std::remove_reference<T>::type>::type;
template <class T> void put(const T &value, long length = -1);

inline void atom(const char *kind, const char *text = "", long length = 0) { grader_open(kind, text, length); grader_close(); }
inline void text(const char *start, long length) { atom("text", length ? start : "", length); }

template <class T> void field(const char *name, const T &value) { grader_open("field", name, 0); put(value); grader_close(); }

template <class T> void follow(const T *to)
{
    grader_visit visit;
    if (!to)
        atom("null");
    else if (grader_follow(&visit, to, sizeof(T)))
        put(*to), grader_unfollow(&visit);
}

// The first of these that fits a value, by rank, prints it.
inline void as(Rank<9>, const bool &value, long) { atom("truth", value ? "1" : "0"); }
inline void as(Rank<9>, const char &value, long) { value < 0 ? grader_put_whole(value, 0) : atom("character", &value, 1); }
inline void as(Rank<9>, const std::string &value, long) { text(value.data(), value.size()); }
inline void as(Rank<9>, const char *const &value, long) { value ? atom("text", value) : atom("null"); }
inline void as(Rank<9>, const decltype(nullptr) &, long) { atom("null"); }
template <class T> struct IsPlain : std::integral_constant<bool, std::is_same<T, bool>::value || std::is_same<T, char>::value
    || std::is_same<T, std::string>::value || std::is_same<T, const char *>::value || std::is_same<T, decltype(nullptr)>::value> {};

template <class T> auto other(Rank<8>, const T &value, long) -> decltype(grader_fields(Rank<0>(), &value, (T **)0))
{
    grader_open("object", "", 0), grader_fields(Rank<0>(), &value, (T **)0), grader_close();
}
template <class T> If<std::is_integral<T>::value || std::is_enum<T>::value> other(Rank<7>, const T &value, long)
{
    grader_put_whole((long long)value, std::is_unsigned<T>::value);
}
template <class T> If<std::is_floating_point<T>::value> other(Rank<7>, const T &value, long) { grader_put_real(value, sizeof value == 4); }
template <class T> If<std::is_same<T, char *>::value> other(Rank<7>, const T &value, long) { put<const char *>(value); }
template <unsigned long N> void other(Rank<7>, const char (&value)[N], long) { atom("text", value, -(long)N); }
template <class A, class B> void other(Rank<7>, const std::pair<A, B> &value, long)
{
    grader_open("tuple", "", 0), put(value.first), put(value.second), grader_close();
}
template <class T> auto other(Rank<6>, const T &value, long) -> decltype((void)sizeof(typename T::traits_type), text(value.data(), value.size()))
{
    text(value.data(), value.size());
}
template <class T> auto kind(Rank<2>) -> decltype((void)sizeof(typename T::mapped_type), (const char *)0) { return "map"; }
template <class T> auto kind(Rank<1>) -> decltype((void)sizeof(typename T::key_type), (const char *)0) { return "set"; }
template <class T> const char *kind(Rank<0>) { return "list"; }
template <class T> auto other(Rank<5>, const T &value, long) -> decltype((void)std::begin(value))
{
    grader_open(kind<T>(Rank<2>()), "", 0);
    for (auto at = std::begin(value); at != std::end(value); ++at)
        put(*at);
    grader_close();
}
template <class T> auto other(Rank<4>, const T &value, long) -> decltype((void)sizeof(typename T::container_type)) { put(value.c); }
template <class T> auto other(Rank<4>, const T &value, long) -> decltype((void)value.has_value(), (void)*value)
{
    value.has_value() ? put(*value) : atom("null");
}
template <class T> auto other(Rank<4>, const T &value, long) -> decltype((void)sizeof(typename T::element_type), (void)value.get()) { put(value.get()); }
template <class T> auto other(Rank<3>, T *const &value, long length) -> decltype((void)sizeof(T), If<!std::is_void<T>::value>())
{
    if (length < 0 || (length && (!value || (std::is_class<T>::value && !IsPlain<Bare<T>>::value))))
        return std::is_class<T>::value || !value ? follow<T>(value) : atom("unread", "a pointer");
    grader_open("list", "", 0);
    for (long at = 0; at < length; at++)
        put(value[at]);
    grader_close();
}
template <unsigned long I, class T> If<I == std::tuple_size<T>::value> parts(const T &) {}
template <unsigned long I, class T> If<I != std::tuple_size<T>::value> parts(const T &value) { using std::get; put(get<I>(value)); parts<I + 1>(value); }
template <class T> auto other(Rank<2>, const T &value, long) -> decltype((void)std::tuple_size<T>::value)
{
    grader_open("tuple", "", 0), parts<0>(value), grader_close();
}
template <class T> void other(Rank<0>, const T &, long) { atom("unread", "a value of another type"); }

template <class T> void pick(std::true_type, const T &value, long length) { as(Rank<9>(), value, length); }
template <class T> void pick(std::false_type, const T &value, long length) { other(Rank<9>(), value, length); }
template <class T> void put(const T &value, long length) { pick(std::integral_constant<bool, IsPlain<T>::value>(), value, length); }

// In `call, Answer()`, the comma is ours unless the call is void.
struct Answer { bool is_given; };
template <class T> Answer operator,(const T &value, Answer) { grader_mark("returns"); put(value, grader_length); return {true}; }
inline void finish(Answer answer) { if (!answer.is_given) grader_mark("returns"), atom("nothing"); }

// Called in a `catch`. `caught_as` is the type that the spec expects, if it was that.
inline void raised(const char *caught_as)
{
    const char *name = abi::__cxa_demangle(abi::__cxa_current_exception_type()->name(), 0, 0, 0);
    grader_mark("raises");
    grader_open("list", "", 0);
    try {
        throw;
    } catch (const std::exception &error) {
        atom("text", error.what());
    } catch (...) {
        atom("text");
    }
    atom("text"), atom("whole", "0"), atom("text", name ? name : "an exception"), atom("text", caught_as);
    grader_close();
}

inline void fill(int &into) { into = grader_whole(); }
inline void fill(long long &into) { into = grader_whole(); }
inline void fill(bool &into) { into = grader_whole(); }
inline void fill(double &into) { into = grader_real(); }
inline void fill(std::string &into) { into = grader_text(); }
template <class T> void fill(T &list)
{
    for (long left = grader_whole(); left > 0; left--) {
        typename T::value_type one;
        fill(one);
        list.push_back(one);
    }
}

}
