//! Says in a beginner's words what usually lies behind a compiler's error or warning.

const NO_RETURN: &str = "This function can reach its end without a `return`, and its result is then garbage.";
const NOT_DECLARED: &str = "This name is not known here. Check its spelling and letter case, declare it before you use \
                            it, or add the `#include` or `import` that it needs.";
const DECLARED_TWICE: &str = "This name is declared twice. Leave out the type the second time, or choose another name.";
const PASTED: &str = "The line has a character such as a curly quote, which comes with pasted code. Type it again.";
const NEVER_SET: &str = "This variable is used before it gets a value. Give it one, such as 0, where you declare it.";
const UNBALANCED: &str = "A closing bracket or brace is missing, or there is one too many, here or further up.";
const WRONG_ARGUMENTS: &str = "This call does not give the function the arguments that it takes.";
const UNCLOSED_TEXT: &str = "A text in quotes is not closed on this line.";
const INDENTATION: &str = "The lines of one block must be indented alike, and those after a `:` further than it.";
const WINDOWS_ONLY: &str =
    "This header exists only on Windows. Remove it, with calls such as `getch()` and `clrscr()`.";
const POINTER: &str = "An address and a value are mixed up here. A character is written 'a', and a string \"a\".";

/// The first row whose texts are all in the message applies.
const CAUSES: &[(&[&str], &str)] = &[
    // C and C++
    (&["format '%s'"], "`%s` is for a string. Use `%c` for one character, and no `&` before an array."),
    (&["format", "expects argument of type", "*', but"], SCANF),
    (&["format specifies type", "*' but"], SCANF),
    (&["format", "matching"], "The format has more `%` than there are values after it."),
    (&["too many arguments for format"], "There are more values than the format has `%` for."),
    (&["format ", "but argument", "*'"], "This passes an address. `printf` takes the value itself, with no `&`."),
    (&["format "], "The `%` does not fit the value's type: `%d` is for int, `%lld` for long long and `%f` for float."),
    (&["non-void function"], NO_RETURN),
    (&["uninitialized"], NEVER_SET),
    (&["assignment used as truth value"], "`=` sets a variable. To compare two values, write `==`."),
    (&["mathematical meaning"], "`a < b < c` does not compare three values. Write `a < b && b < c`."),
    (&["comparison with string literal"], "`==` compares where strings are, and not their text. Use `strcmp`."),
    (&["multi-character"], "Single quotes hold one character. A longer text needs double quotes."),
    (&["no effect"], "This computes a value and drops it. Look for `==` in place of `=`, or `,` in place of `&&`."),
    (&["empty body"], "The `;` right after the condition ends the statement, so the next line always runs."),
    (&["array bounds"], "This index is outside the array. An array of n items has the indices 0 to n - 1."),
    (&["invokes undefined behavior"], "This loop runs past the end of an array, or past the largest int."),
    (&["overflow in"], "This number is too large for its type. Use `long long`."),
    (&["division by zero"], "This divides by zero."),
    (&["address of local"], "A local variable is gone once its function returns, so its address is of no use."),
    (&["pointer", "integer"], POINTER),
    (&["incompatible pointer"], "This passes another kind of array or pointer than the function takes."),
    (&["may be undefined"], "This changes a variable and uses it in one expression. Make two statements of it."),
    (&["loop initial declarations"], "In this course's C, declare the loop's variable at the top of the block."),
    (&["mixed declarations"], "In this course's C, all declarations come before a block's first statement."),
    (&["variable length array"], "In this course's C, an array's size must be a constant."),
    (&["C++ style comments"], "In this course's C, a comment is written /* like this */."),
    (&["unused"], "This course allows no variable that is never used. Remove it."),
    (&["does not guard"], "Without braces, only the first statement belongs to the `if` or the loop."),
    (&["implicit declaration"], NOT_DECLARED),
    (&["undeclared"], NOT_DECLARED),
    (&["was not declared"], NOT_DECLARED),
    (&["unknown type name"], NOT_DECLARED),
    (&["redefinition"], DECLARED_TWICE),
    (&["redeclar"], DECLARED_TWICE),
    (&["conflicting types"], "This is declared in two ways. A function must be declared before its first call."),
    (&["undefined reference to `main'"], "The program has no function `main`. Check its spelling."),
    (&["undefined reference"], "A function is called that is defined nowhere. Check its name and its parameters."),
    (&["conio.h"], WINDOWS_ONLY),
    (&["windows.h"], WINDOWS_ONLY),
    (&["No such file"], "There is no header of this name. Check its spelling, and hand in any header of your own."),
    (&["arguments to function"], WRONG_ARGUMENTS),
    (&["stray '"], PASTED),
    (&["missing terminating"], UNCLOSED_TEXT),
    (&["at end of input"], UNBALANCED),
    (&["without a previous 'if'"], "Put braces around the statements between the `if` and this `else`."),
    (&["lvalue required"], "Only a variable can be set with `=`. To compare two values, write `==`."),
    (&["expected", "';'"], "A `;` is probably missing, at the end of this line or of the one before."),
    // Java
    (
        &["cannot find symbol"],
        "This name is not known here. Check its spelling and letter case, declare it, or import it.",
    ),
    (&["already defined"], DECLARED_TWICE),
    (&["might not have been initialized"], NEVER_SET),
    (&["missing return"], "This method can reach its end without a `return`."),
    (&["lossy conversion"], "The value has a wider type than its variable. Widen the variable, or add a cast."),
    (&["cannot be converted to boolean"], "A condition is needed here. To compare, write `==` and not `=`."),
    (&["incompatible types"], "The value has another type than is needed here."),
    (&["static context"], "`main` is static, so what it uses directly must be declared `static` too."),
    (&["unreported exception"], "Add `throws Exception` to the heading of this method."),
    (&["cannot be applied"], WRONG_ARGUMENTS),
    (&["reached end of file"], UNBALANCED),
    (&["illegal character"], PASTED),
    (&["unclosed string"], UNCLOSED_TEXT),
    // Python
    (&["IndentationError"], INDENTATION),
    (&["TabError"], "The indentation mixes tabs and spaces. Use only spaces."),
    (&["Missing parentheses in call"], "In Python 3, `print` is a function: write `print(x)`."),
    (&["expected ':'"], "A line with `if`, `else`, `for`, `while` or `def` ends with `:`."),
    (&["never closed"], UNBALANCED),
    (&["unmatched '"], UNBALANCED),
    (&["unterminated"], UNCLOSED_TEXT),
    (&["invalid character"], PASTED),
    (&["invalid non-printable"], PASTED),
    (&["meant '=='"], "`=` sets a variable. To compare two values, write `==`."),
    (&["SyntaxError"], "Look for a missing `:`, comma or bracket, in this line or the one before."),
    (&["expected"], "Something is missing or out of place at the mark, or just before it."),
];
const SCANF: &str = "`scanf` needs `&` before a variable, and a `%` that fits its type: `%d` for int, `%f` for float \
                     and `%lf` for double.";

pub fn cause_of_warning(warning: &str) -> Option<&'static str> {
    let message = warning.split_once(": warning: ").map_or(warning, |(_, message)| message).replace(['‘', '’'], "'");
    CAUSES.iter().find(|(texts, _)| texts.iter().all(|text| message.contains(text))).map(|(_, cause)| *cause)
}

/// Explains the first error, since the others often follow from it.
pub fn cause_of_error(compiler_output: &str) -> Option<&'static str> {
    fn message_in(line: &str) -> Option<&str> {
        let is_whole = line.contains("undefined reference")
            || line.trim_start_matches("Sorry: ").split(':').next()?.ends_with("Error");
        line.split_once(" error: ").map(|(_, message)| message).or(is_whole.then_some(line))
    }
    cause_of_warning(compiler_output.lines().find_map(message_in)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_gets_its_cause() {
        for (output, part) in [
            (
                "format.c: In function ‘main’:\nformat.c:3:5: error: ‘n’ undeclared\nformat.c:4:1: error: stray ‘x’",
                "not known",
            ),
            ("a.c:3:5: error: format ‘%d’ expects argument of type ‘int *’, but argument 2 has type ‘int’", "`&`"),
            ("a.c:3:5: error: format ‘%d’ expects argument of type ‘int’, but argument 2 has type ‘double’", "fit"),
            ("a.c:(.text+0x9): undefined reference to `prinf'\ncollect2: error: ld returned 1", "defined nowhere"),
            ("a.c:3:5: error: format ‘%d’ expects argument of type ‘int’, but argument 2 has type ‘int *’", "no `&`"),
            ("Main.java:3: error: ';' expected", "`;`"),
            ("  File \"a.py\", line 1\n    if x\nSyntaxError: expected ':'", "ends with `:`"),
            ("Sorry: IndentationError: expected an indented block (a.py, line 2)", "indented alike"),
        ] {
            assert!(cause_of_error(output).is_some_and(|cause| cause.contains(part)), "{output}");
        }
        assert_eq!(cause_of_error("the compiler exceeded its time limit"), None);
    }
}
