// Calls one function of a Rust program, with arguments of the types that it declares.
// call.go in package grader describes the protocol.
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::io::Write;
use std::sync::Mutex;

/// Reports what an argument holds now.
type Watch = Box<dyn Fn() -> String>;

pub struct Request {
    token: String,
    pub function: String,
    leaves: usize,
    words: Vec<String>,
    at: usize,
    watches: Vec<Watch>,
}

fn text(kind: char, value: &str) -> String {
    let mut word = kind.to_string();
    for byte in value.bytes() {
        word += &format!("{byte:02x}");
    }
    word
}

fn list(kind: char, items: Vec<String>) -> String {
    format!("{kind}{} {}", items.len(), items.join(" ")).trim_end().to_string()
}

impl Request {
    pub fn read(path: *const std::ffi::c_char) -> Request {
        let path = unsafe { std::ffi::CStr::from_ptr(path) }.to_str().unwrap();
        let mut words = Vec::new();
        for word in std::fs::read_to_string(path).unwrap().split_ascii_whitespace() {
            words.push(word.to_string());
        }
        let (token, function, leaves) = (words[0].clone(), words[1].clone(), words[2].parse().unwrap());
        Request { token, function, leaves, words, at: 3, watches: Vec::new() }
    }

    fn report(&self, event: &str, mut parts: Vec<String>) -> ! {
        parts.insert(0, text('s', event));
        let _ = std::io::stdout().flush();
        let _ = std::io::stderr().write_all(format!("{}{}\n", self.token, list('u', parts)).as_bytes());
        std::process::exit(0)
    }

    fn raised(&self, name: &str, message: &str, details: &str) -> ! {
        self.report("raised", vec![list('l', vec![text('s', name)]), text('s', message), text('s', details)])
    }

    fn returned(&self, value: String) -> ! {
        let mut left = Vec::new();
        for watch in &self.watches[..self.leaves] {
            left.push(watch());
        }
        self.report("returned", vec![value, list('l', left)])
    }

    /// Ends the program unless the arguments fit.
    fn fit<T>(&self, value: Option<T>) -> T {
        match value {
            Some(value) => value,
            None => self.report("signature", vec!["s".to_string()]),
        }
    }

    fn kind(&self) -> char {
        self.words[self.at].as_bytes()[0] as char
    }

    /// Takes the next word, which must be of one of kinds.
    fn take(&mut self, kinds: &str) -> String {
        self.fit(kinds.find(self.kind()));
        self.at += 1;
        self.words[self.at - 1][1..].to_string()
    }

    fn count(&mut self, kinds: &str) -> usize {
        // Empty braces are read as a map.
        let word = self.take(if self.words[self.at] == "m0" { "m" } else { kinds });
        word.parse().unwrap()
    }

    fn exactly(&mut self, count: usize) {
        let given = self.count("lue");
        self.fit((given == count).then_some(()));
    }

    fn bytes(&mut self) -> Vec<u8> {
        let (word, mut bytes) = (self.take("sb"), Vec::new());
        for i in 0..word.len() / 2 {
            bytes.push(u8::from_str_radix(&word[2 * i..2 * i + 2], 16).unwrap());
        }
        bytes
    }

    fn argument<T: Argument>(&mut self) -> T {
        let start = self.at;
        let mut value = T::decode(self);
        let given = self.words[start..self.at].join(" ");
        self.watches.push(value.watch().unwrap_or(Box::new(move || given.clone())));
        value
    }

    fn guard<R>(&self, call: impl FnOnce() -> R) -> R {
        self.begin();
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)) {
            Ok(result) => result,
            Err(_) => {
                let details = PANIC.lock().unwrap().clone();
                self.raised("panic", details.split_once('\n').map_or("", |(_, message)| message), &details)
            }
        }
    }

    fn begin(&self) {
        std::panic::set_hook(Box::new(|info| *PANIC.lock().unwrap() = format!("thread 'main' {info}")));
        println!("{}", self.token);
    }
}

static PANIC: Mutex<String> = Mutex::new(String::new());

pub trait Argument: Sized {
    fn decode(request: &mut Request) -> Self;

    /// Only a mutable reference can show a change.
    fn watch(&mut self) -> Option<Watch> {
        None
    }
}

pub trait Plain {
    fn encode(&self) -> String;
}

macro_rules! numbers {
    ($kind:literal, $takes:literal, $($T:ty)*) => {$(
        impl Argument for $T {
            fn decode(request: &mut Request) -> Self {
                let word = request.take($takes);
                request.fit(word.parse().ok())
            }
        }
        impl Plain for $T {
            fn encode(&self) -> String { format!("{}{:?}", $kind, self) }
        }
    )*};
}
numbers!('i', "i", i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
numbers!('d', "id", f32 f64);

macro_rules! arguments {
    ($([$($generics:tt)*] $T:ty, |$request:ident| $decode:expr;)*) => {$(
        impl<$($generics)*> Argument for $T {
            fn decode($request: &mut Request) -> Self { $decode }
        }
    )*};
}
arguments! {
    [] bool, |r| r.take("t") == "1";
    [] String, |r| { let bytes = r.bytes(); r.fit(String::from_utf8(bytes).ok()) };
    [] char, |r| { let one = String::decode(r); r.fit(one.parse().ok()) };
    [] &str, |r| Box::leak(String::decode(r).into_boxed_str());
    [T: Argument] &T, |r| Box::leak(Box::<T>::decode(r));
    [T: Argument] &[T], |r| Vec::<T>::decode(r).leak();
    [T: Argument] Box<T>, |r| Box::new(T::decode(r));
    [T: Argument] Option<T>, |r| if r.kind() == 'n' { r.take("n"); None } else { Some(T::decode(r)) };
    [T: Argument] Vec<T>, |r| items(r);
    [T: Argument] VecDeque<T>, |r| items(r).into();
    [T: Argument, const N: usize] [T; N], |r| { let all = items(r); r.fit(all.try_into().ok()) };
    [T: Argument + Eq + Hash] HashSet<T>, |r| items::<T>(r).into_iter().collect();
    [T: Argument + Ord] BTreeSet<T>, |r| items::<T>(r).into_iter().collect();
    [K: Argument + Eq + Hash, V: Argument] HashMap<K, V>, |r| entries(r).collect();
    [K: Argument + Ord, V: Argument] BTreeMap<K, V>, |r| entries(r).collect();
}

fn items<T: Argument>(request: &mut Request) -> Vec<T> {
    if request.kind() == 'b' {
        // Bytes become the list of their numbers.
        let mut numbers = Vec::new();
        for byte in request.bytes() {
            numbers.push(format!("i{byte}"));
        }
        request.at -= 1;
        request.words[request.at] = format!("l{}", numbers.len());
        let rest = request.words.split_off(request.at + 1);
        request.words.extend(numbers);
        request.words.extend(rest);
    }
    let mut all = Vec::new();
    for _ in 0..request.count("lue") {
        all.push(T::decode(request));
    }
    all
}

fn entries<K: Argument, V: Argument>(request: &mut Request) -> impl Iterator<Item = (K, V)> + '_ {
    (0..request.count("m") / 2).map(|_| (K::decode(request), V::decode(request)))
}

macro_rules! mutable {
    ($($Target:ty, |$request:ident| $decode:expr;)*) => {$(
        impl<T: Argument + Plain + 'static> Argument for &mut $Target {
            fn decode($request: &mut Request) -> Self { $decode }

            fn watch(&mut self) -> Option<Watch> {
                // The value is leaked, and is read only when the call has ended.
                let place: *mut $Target = &mut **self;
                *self = unsafe { &mut *place };
                Some(Box::new(move || unsafe { &*place }.encode()))
            }
        }
    )*};
}
mutable! {
    T, |r| Box::leak(Box::<T>::decode(r));
    [T], |r| Vec::<T>::decode(r).leak();
}

macro_rules! plain {
    ($([$($generics:tt)*] $T:ty, |$value:ident| $encode:expr;)*) => {$(
        impl<$($generics)*> Plain for $T {
            fn encode(&self) -> String { let $value = self; $encode }
        }
    )*};
}
plain! {
    [] (), |_v| "v".to_string();
    [] bool, |v| format!("t{}", *v as u8);
    [] char, |v| text('s', &v.to_string());
    [] str, |v| text('s', v);
    [] String, |v| text('s', v);
    [] std::borrow::Cow<'_, str>, |v| text('s', v);
    [T: Plain + ?Sized] &T, |v| T::encode(v);
    [T: Plain + ?Sized] &mut T, |v| T::encode(v);
    [T: Plain + ?Sized] Box<T>, |v| T::encode(v);
    [T: Plain] Option<T>, |v| v.as_ref().map_or("n".to_string(), T::encode);
    [T: Plain] [T], |v| sequence('l', v);
    [T: Plain, const N: usize] [T; N], |v| sequence('l', v);
    [T: Plain] Vec<T>, |v| sequence('l', v);
    [T: Plain] VecDeque<T>, |v| sequence('l', v);
    [T: Plain] HashSet<T>, |v| sequence('e', v);
    [T: Plain] BTreeSet<T>, |v| sequence('e', v);
    [K: Plain, V: Plain] HashMap<K, V>, |v| mapping(v);
    [K: Plain, V: Plain] BTreeMap<K, V>, |v| mapping(v);
}

fn sequence<T: Plain>(kind: char, all: impl IntoIterator<Item = T>) -> String {
    let mut items = Vec::new();
    for item in all {
        items.push(item.encode());
    }
    list(kind, items)
}

fn mapping<K: Plain, V: Plain>(all: impl IntoIterator<Item = (K, V)>) -> String {
    let mut items = Vec::new();
    for (key, value) in all {
        items.push(key.encode());
        items.push(value.encode());
    }
    list('m', items)
}

pub trait Function<Parameters, R> {
    fn call_with(self, request: &mut Request) -> R;
}

macro_rules! arities {
    () => {
        impl<F: FnOnce() -> R, R> Function<(), R> for F {
            fn call_with(self, request: &mut Request) -> R {
                request.exactly(0);
                request.guard(self)
            }
        }
    };
    ($First:ident $($Rest:ident)*) => {
        arities!(@ $First $($Rest)*);
        arities!($($Rest)*);
    };
    (@ $($T:ident)*) => {
        impl<F: FnOnce($($T),*) -> R, R, $($T: Argument),*> Function<($($T,)*), R> for F {
            fn call_with(self, request: &mut Request) -> R {
                request.exactly([$(stringify!($T)),*].len());
                $(let $T: $T = request.argument();)*
                request.guard(|| self($($T),*))
            }
        }
        impl<$($T: Argument),*> Argument for ($($T,)*) {
            fn decode(request: &mut Request) -> Self {
                request.exactly([$(stringify!($T)),*].len());
                ($($T::decode(request),)*)
            }
        }
        impl<$($T: Plain),*> Plain for ($($T,)*) {
            fn encode(&self) -> String {
                let ($($T,)*) = self;
                list('u', vec![$($T.encode()),*])
            }
        }
    };
}
arities!(T1 T2 T3 T4 T5 T6 T7 T8);

/// A function's result. Of the two methods named finish, a call on a reference
/// finds that of Known if the type has one, and else that of Opaque.
pub struct Outcome<R>(R);

pub fn call<Parameters, R>(function: impl Function<Parameters, R>, request: &mut Request) -> Outcome<R> {
    Outcome(function.call_with(request))
}

pub trait Known {
    fn finish(&self, request: &Request) -> !;
}

impl<R: Plain> Known for Outcome<R> {
    fn finish(&self, request: &Request) -> ! {
        request.returned(self.0.encode())
    }
}

impl<R: Plain, E: std::fmt::Debug> Known for Outcome<Result<R, E>> {
    fn finish(&self, request: &Request) -> ! {
        match &self.0 {
            Ok(value) => request.returned(value.encode()),
            Err(error) => request.raised("Err", format!("{error:?}").trim_matches('"'), ""),
        }
    }
}

pub trait Opaque {
    fn finish(&self, request: &Request) -> !;
}

impl<R> Opaque for &Outcome<R> {
    fn finish(&self, request: &Request) -> ! {
        let name = std::any::type_name::<R>().replace("main::", "");
        request.returned(text('o', &format!("<{name} object>")))
    }
}
