//! Says in a beginner's words what usually lies behind an exception, or what a sanitizer has reported.

const BAD_INDEX: &str = "An index is outside its array, list or string. With n items, the indices go from 0 to n - 1.";
const SMALL_ARRAY: &str = "An index is outside its array. With n items, the indices go from 0 to n - 1, and a string \
                           needs one more place for its end.";
const BAD_POINTER: &str = "The program uses an address that is not its own. Look for a `scanf` without `&`, a pointer \
                           that was never set, or an index far outside its array.";
const BY_ZERO: &str = "The number after `/` or `%` is 0 here. Treat that case on its own.";
const ENDLESS_CALLS: &str =
    "A function keeps calling itself. Check that every call comes nearer to a case that ends it.";
const NO_MORE_INPUT: &str = "The program reads more than the input has. Check how many values there are on each line.";
const NOT_A_NUMBER: &str = "What was read is not a number of this kind. A line may hold several values, which you must \
                            split, or a number with a decimal point.";
const NO_FILE: &str = "There is no such file. The input comes from standard input, as if it were typed.";

/// The first row whose text is in the message applies.
const CAUSES: &[(&str, &str)] = &[
    // C and C++
    ("stack-overflow", "A function keeps calling itself, or a local array is huge or has a size that was never set."),
    ("buffer-overflow", SMALL_ARRAY),
    ("buffer-underflow", SMALL_ARRAY),
    ("out of bounds for type", SMALL_ARRAY),
    ("variable length array", "This array's size is not positive. Read the size before you declare the array."),
    ("signed integer overflow", "The result is too large for its type, or a variable was never set."),
    ("use-after-", "This memory has been freed, or belonged to a function that has returned."),
    ("free", "This frees memory twice, or memory that did not come from `malloc`."),
    ("null pointer", BAD_POINTER),
    ("invalid memory access", BAD_POINTER),
    ("SIGSEGV", BAD_POINTER),
    ("FPE", BY_ZERO),
    ("by zero", BY_ZERO),
    ("end of a value-returning function", "This function can reach its end without a `return`."),
    ("out_of_range", BAD_INDEX),
    ("this->size()", BAD_INDEX),
    ("this->empty()", "The container is empty here. Check for that first."),
    // Python
    ("ZeroDivisionError", BY_ZERO),
    ("pop from", "The list is empty here. Check for that first."),
    ("IndexError", BAD_INDEX),
    ("KeyError", "The dictionary or set does not have this key. Check with `in` first, or use `get`."),
    (
        "EOFError",
        "The program reads more lines than there are. Count the lines of the input, and do not wait for a key at the end.",
    ),
    ("base 10: ''", "An empty text was read as a number. Use `split()` with nothing in its brackets."),
    ("concatenate str", "`+` cannot join a text and a number. Convert one of them, with `str(...)` or `int(...)`."),
    ("invalid literal for int", NOT_A_NUMBER),
    ("could not convert string", NOT_A_NUMBER),
    ("values to unpack", "The line has another number of values than there are variables before the `=`."),
    ("empty sequence", "The list is empty here. Check for that first."),
    ("math domain error", "This takes the root or the logarithm of a number that has none."),
    (
        "UnboundLocalError",
        "The variable is used before it is set. To change a global one in a function, write `global`.",
    ),
    ("NameError", "This name is not known here. Check its spelling and letter case, and set it before you use it."),
    ("'NoneType'", "A value is None here. A function may lack its `return`; `sort` and `append` return nothing."),
    ("not callable", "This is not a function. A variable may have taken its name, or `*` is missing before `(`."),
    ("'float'", "A whole number is needed here. `/` gives a float, and `//` a whole number."),
    (
        "TypeError",
        "The values have types that do not go together. `input()` gives text, which `int(...)` turns into a number.",
    ),
    ("AttributeError", "This value has nothing of that name. Check the spelling, and the value's type."),
    ("RecursionError", ENDLESS_CALLS),
    (
        "ModuleNotFoundError",
        "This module is not installed here. Use the standard library, and hand in your own modules.",
    ),
    ("ImportError", "The module has nothing of that name. Check what your functions are called."),
    ("FileNotFound", NO_FILE),
    // Java and Kotlin
    ("IndexOutOfBounds", BAD_INDEX),
    ("NegativeArraySize", "This array's size is negative."),
    (
        "NullPointer",
        "A variable or an item is null here. Create it with `new`; `readLine` gives null after the last line.",
    ),
    (
        "InputMismatch",
        "The next value is not of the type that is read. It may be a word, a decimal or too large for an int.",
    ),
    (
        "input string: \"\"",
        "An empty text was read. After `nextInt()`, `nextLine()` gives the empty rest of that line.",
    ),
    ("NumberFormat", NOT_A_NUMBER),
    ("NoSuchElement", "There is nothing more to read. Check how many values there are, and use only one `Scanner`."),
    ("ReadAfterEOF", NO_MORE_INPUT),
    ("StackOverflow", ENDLESS_CALLS),
    ("ConcurrentModification", "A collection is changed while a loop goes through it. Loop over a copy."),
    ("EmptyStack", "The stack is empty here. Check for that first."),
    ("IllegalFormat", "The `%` does not fit the value's type: `%d` is for whole numbers, and `%f` for the others."),
    ("NoSuchFile", NO_FILE),
];

/// `message` is that of an RE.
pub fn cause_of_crash(message: &str) -> Option<&'static str> {
    let is_an_exception =
        message.split(':').next().is_some_and(|name| name.ends_with("Error") || name.ends_with("Exception"));
    // An exception's own text may have any word.
    let mut rows = CAUSES.iter().skip_while(|(text, _)| is_an_exception && *text != "by zero");
    rows.find(|(text, _)| message.contains(text)).map(|(_, cause)| *cause)
}
