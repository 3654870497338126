use super::*;
use crate::source::Syntax;

fn prompts_in(extension: &str, text: &str) -> Prompts {
    Prompts::in_sources(&[Source::new(text.as_bytes(), Syntax::of_extension(extension))])
}

/// The result must be the same with the language's grammar as without one.
#[track_caller]
fn judged_output(source: &str, output: &str, answers: &str) -> String {
    let marks = [("System.", "java"), ("val ", "kt"), ("scanf", "c"), ("cin", "cpp"), ("input(", "py")];
    let extension = marks.iter().find(|(mark, _)| source.contains(mark)).map_or("txt", |(_, extension)| extension);
    let [with_a_grammar, without] = [extension, "txt"].map(|extension| {
        String::from_utf8(
            prompts_in(extension, source)
                .beside(&Prompts::default(), answers.as_bytes())
                .remove_from(output.as_bytes()),
        )
        .unwrap()
    });
    assert_eq!(with_a_grammar, without, "{source}");
    without
}

#[test]
fn blocks_count_and_indentation_does_not() {
    for (extension, source) in [
        ("c", "int main() {\n     printf(\"Number \");\n    scanf(\"%d\", &n);\n}"),
        ("c", "int main() {\n  if (first) { printf(\"Number \"); }\n  scanf(\"%d\", &n);\n}"),
        ("kt", "fun main() {\n      print(\"Number \")\n  val n = readln()\n}\n"),
        (
            "cs",
            "void Main() {\n  n = Console.ReadLine();\n     Console.Write(\"Number \");\n  n = Console.ReadLine();\n}",
        ),
        ("py", "def ask(text): return input(text)\nn = ask('Number ')"),
    ] {
        assert_eq!(prompts_in(extension, source).remove_from(b"Number 5\n"), b"5\n", "{source}");
    }
    let in_a_branch = "int main() {\nscanf(\"%d\", &n);\nif (bad) {\nprintf(\"Number \");\n}\nscanf(\"%d\", &n);\n}";
    assert!(prompts_in("c", in_a_branch).is_empty());
}

#[test]
fn prompts_are_removed_in_the_usual_languages() {
    for (source, output) in [
        ("y = int(input('Enter a year: '))\nprint(y // 4)", "Enter a year: 5\n"),
        ("y = int(input('Year (1-9999) '))", "Year (1-9999) 5\n"),
        ("y = input('연도를 입력하세요')", "연도를 입력하세요5\n"),
        ("for i in range(2):\n    s += int(input(f'Number {i + 1}: '))", "Number 1: Number 2: 5\n"),
        ("for i in range(2):\n    s += int(input('Number ' + str(i) + '? '))", "Number 0? Number 1? 5\n"),
        ("for i in r:\n    print('Enter number', i)\n    x = input()", "Enter number 1\nEnter number 2\n5\n"),
        (
            "def run():\n    print('adder'.upper().center(9))\n    x = input('Number: ')\nrun()",
            "  ADDER  \nNumber: 5\n",
        ),
        ("print('Adder'.center(9))\nx = input()", "  Adder  \n5\n"),
        (
            "scanf(\"%d\", &n);\nfor (i = 0; i < n; i++) { printf(\"%c = \", 'a' + i); scanf(\"%d\", &v); }",
            "a = b = 5\n",
        ),
        ("def ask(m):\n    print(m)\n    return input()\nask('Count')\nask('Value %d' % i)", "Count\nValue 1\n5\n"),
        (
            "cin >> n;\ncout << \"Enter the \" << i << (i == 1 ? \"st\" : \"th\") << \" one: \";\ncin >> v;",
            "Enter the 1st one: 5\n",
        ),
        ("M = {'n': 'How many? '}\nx = input(M['n'])", "How many? 5\n"),
        (
            "x = input()\nfor i, o in enumerate(['Add', 'Quit']):\n    print(i, o)\nx = input('> ')",
            "0 Add\n1 Quit\n> 5\n",
        ),
        ("for i in range(2):\n    print('Number', i + 1)\n    x = input()", "Number 1\nNumber 2\n5\n"),
        ("cin >> n;\nwhile (n-- && cout << \"Next: \" && cin >> v) s += v;", "Next: Next: 5\n"),
        ("scanf(\"%d\", &n);\nsprintf(b, \"Item %d: \", i);\nprintf(\"%s\", b);\nscanf(\"%d\", &n);", "Item 1: 5\n"),
        ("P = 'Two numbers '\nx = input(P)", "Two numbers 5\n"),
        ("RED = '\\033[31m'\nx = input(f'{RED}Number\\x1b[0m \\u2192 ')", "\x1b[31mNumber\x1b[0m → 5\n"),
        ("for name in ['Width', 'Height']:\n    x = input(name + ': ')", "Width: Height: 5\n"),
        (
            "char *asks[] = {\"A: \", \"B: \"};\nscanf(\"%d\", &n);\nprintf(\"%s\", asks[i]);\nscanf(\"%d\", &x);",
            "A: B: 5\n",
        ),
        (
            "scanf(\"%d\", &n);\nprintf(\"Enter number \");\nprintf(\"%d\", i);\nprintf(\": \");\nscanf(\"%d\", &x);",
            "Enter number 1: 5\n",
        ),
        ("int main() { while (scanf(\"%d\", &n) == 1) { printf(\"%d\", n); printf(\"Next: \"); } }", "5Next: "),
        ("def banner():\n    print('Adder')\nbanner()\nx = input()", "Adder\n5\n"),
        ("x = input()\nprint('You entered', x)\ny = input()", "You entered -1.5\n5\n"),
        ("print('Name:', end=' ')\nx = input()", "Name: 5\n"),
        ("print('Enter a', end=': ')\nx = input()", "Enter a: 5\n"),
        ("print('Number', i + 1, end=': ', flush=True)\nx = input()", "Number 1: 5\n"),
        ("print('Give it', end='')\nx = input()", "Give it5\n"),
        ("print('=' * 5)\nprint('Welcome!')\nprint()\nx = input('> ')\nprint()", "=====\nWelcome!\n\n> \n5\n"),
        ("def leer(t):\n    return int(input(t))\na = leer('Primero ')", "Primero 5\n"),
        ("def ask(t, most):\n    return int(input(t))\na = ask('Age: ', 120)", "Age: 5\n"),
        ("asks = ['A: ', 'B: ']\nxs = [input(a) for a in asks]", "A: B: 5\n"),
        ("x = input('First: ' if i == 0 else 'Next: ')", "First: Next: 5\n"),
        ("int main() { printf(\"Enter 2 numbers\\n\"); scanf(\"%d:%d\", &a, &b); }", "Enter 2 numbers\n5\n"),
        ("for (;;) {\n  printf(\"a[%d] = \", i); // it's next\n  scanf(\"%d\", a + i);\n}", "a[0] = a[1] = 5\n"),
        ("std::cout << \"Value \" << i + 1\n  << \" please\" << std::endl;\nstd::cin >> x;", "Value 1 please\n5\n"),
        (
            "System.out.println(\"Enter a year\");\nScanner s = new Scanner(System.in);\ny = s.nextInt();",
            "Enter a year\n5\n",
        ),
        ("System.out.printf(\"Item %d%n\", i);\nx = in.readLine();", "Item 1\n5\n"),
        ("System.out.printf(\"Menu%nChoice: \");\nx = in.readLine();", "Menu\nChoice: 5\n"),
        ("System.out.printf(\"%nRound %d%nMove %d: \", i, j);\nx = in.readLine();", "\nRound 1\nMove 2: 5\n"),
        ("printf(\"Rate in %%: \");\nscanf(\"%d\", &r);", "Rate in %: 5\n"),
        ("print(5)\nprint('Press Enter')\ninput()", "5\nPress Enter\n"),
        ("x = input('Enter m%n: ')", "Enter m%n: 5\n"),
        ("print(\"Row $i: \")\nval x = readln()", "Row 1: 5\n"),
        ("Console.Write($\"Age of {name}: \");\nvar x = Console.ReadLine();", "Age of Ada: 5\n"),
        ("fmt.Print(\"n: \")\nfmt.Scan(&n)", "n: 5\n"),
        ("print!(\"Number: \");\nio::stdout().flush();\nio::stdin().read_line(&mut s);", "Number: 5\n"),
        ("rl.question('a? ', (a) => {\n  rl.question('b? ', (b) => {\n  });\n});", "a? b? 5\n"),
    ] {
        assert_eq!(judged_output(source, output, "5\n"), "5\n", "{source}");
    }
}

#[test]
fn answers_and_what_follows_the_last_read_stay() {
    let answers = "yes\nno\nleap year\nnot a leap year\nSum: 5\n  *\n";
    for (source, output, kept) in [
        ("input('Year: ')\nprint('yes')\nprint('no')", "Year: yes\nno\n", "yes\nno\n"),
        ("print('yes')\nprint('no')\ninput()", "yes\nno\n", "yes\nno\n"),
        ("input('yes\\n')\nprint('no')", "yes\nno\n", "yes\nno\n"),
        ("input('not a ')\nprint('leap year')", "not a leap year\n", "not a leap year\n"),
        ("for i in range(3):\n    print(i)\ninput()", "0\n1\n2\n", "0\n1\n2\n"),
        ("print('1\\n200\\n3')\ninput()", "1\n200\n3\n", "1\n200\n3\n"),
        ("x = input('x: ')\nprint('Result:', x)", "x: Result: 5\n", "Result: 5\n"),
        ("while x:\n    print('Sum:', x)\n    x = input('x: ')", "Sum: 5\nx: Sum: 7\nx: ", "Sum: 5\nSum: 7\n"),
        ("print('Total', x)\ninput('Press Enter')", "Total 5\nPress Enter", "Total 5\n"),
        ("std::cout << \"Total \" << x << std::endl;\nstd::cin.get();", "Total 5\n", "Total 5\n"),
        ("System.out.println(\"Total \" + x);\nin.nextLine();", "Total 5\n", "Total 5\n"),
        ("scanf(\"%d\", &n);\nputs(\"prime\");\ngetchar();", "prime\n", "prime\n"),
        ("def wait():\n    input()\nn = input()\nprint('prime')\nwait()", "prime\n", "prime\n"),
        ("n = input('n: ')", "n:   *\n\n***\n", "  *\n\n***\n"),
        ("scanf(\"%d:%d\", &h, &m);", "12:30\n", "12:30\n"),
        ("colon = ':'\nx = input()", ":)\n", ":)\n"),
        ("s = int(input())\nprint('So far', s)\ns += int(input())", "So far 3\n", "So far 3\n"),
        ("while x < 0:\n    print('no')\n    x = input('Age: ')", "no\nAge: yes\n", "no\nyes\n"),
        ("x = input('Sum: ')\nprint('Sum:', x)", "Sum: Sum: 5\n", "Sum: 5\n"),
        ("scanf(\"%d\", &input);\nprintf(\"Result: \");\nprintf(\"%d\", input);", "Result: 5", "Result: 5"),
        ("x = input()\nwhile x:\n    if x % 2:\n        print('even')\n    x = input()", "even\n", "even\n"),
    ] {
        assert_eq!(judged_output(source, output, answers), kept, "{source}");
    }
}

#[test]
fn only_what_is_surely_a_prompt_is_removed_from_the_answers() {
    let in_a_loop = "int main() { scanf(\"%d\", &a); while (a) { if (a > 0) printf(\"Profit: \"); else printf(\"Loss: \");\n\
                     printf(\"%d\\n\", a); scanf(\"%d\", &a); } }";
    for (extension, reference, answers, kept) in [
        (
            "py",
            "a = input()\nlabel = 'Profit: ' if a > b else 'Loss: '\nprint(label + a)",
            ["Profit: 1\n", "Loss: 2\n"],
            "Profit: 1\n",
        ),
        (
            "py",
            "a = input()\nwhile a:\n    label = 'Up: ' if a else 'Down: '\n    print(label, a)\n    a = input()",
            ["Up:  1\n", "Down:  2\n"],
            "Up:  1\n",
        ),
        ("c", in_a_loop, ["Profit: 1\n", "Loss: 2\n"], "Profit: 1\n"),
        ("py", "a = input()\nwhile a:\n    print('odd')\n    a = input()", ["odd\n", "odd\nodd\n"], "odd\n"),
        ("py", "a = input()\nprint('Thanks')\nb = input()\nprint(a)", ["Thanks\n1\n", "Thanks\n2\n"], "1\n"),
        (
            "c",
            "int main() { scanf(\"%d\", &a); printf(\"Now the \"); printf(\"second: \"); scanf(\"%d\", &b); }",
            ["Now the second: 1\n"; 2],
            "1\n",
        ),
        (
            "py",
            "while True:\n    print('MENU\\n1. Add\\n2. Quit')\n    a = input('> ')",
            ["MENU\n1. Add\n2. Quit\n> 1\n", ""],
            "1\n",
        ),
        (
            "py",
            "g = input('Guess: ')\nwhile g < 5:\n    g = input('Too low, try again: ')",
            ["Guess: Too low, try again: ok\n", "Guess: ok\n"],
            "Too low, try again: ok\n",
        ),
        ("txt", "", ["Enter a: Enter b: Sum: 1\n", "Enter a: Enter b: Sum: 2\n"], "Sum: 1\n"),
    ] {
        let answers = answers.map(Vec::from);
        let found = prompts_in(extension, reference).in_answers(&answers).remove_from(&answers[0]);
        assert_eq!(String::from_utf8(found).unwrap(), kept, "{reference}");
    }
}

proptest::proptest! {
    #![proptest_config(crate::base::fuzzing::property_config(300))]

    #[test]
    fn fuzz_any_source_only_shortens_the_output(
        source in r#"(input\(|print\(|["'`(){};,#\\ \n]|/\*|//|%d|%n|end=|a: |=|\PC){0,20}"#,
        extension in proptest::sample::select(&["txt", "py", "c"][..]),
        output in r"(a: |=|1|\n|\PC){0,10}",
    ) {
        let kept = prompts_in(extension, &source).remove_from(output.as_bytes());
        let mut bytes = output.bytes();
        proptest::prop_assert!(kept.iter().filter(|&&byte| byte != b'\n').all(|&wanted| bytes.any(|byte| byte == wanted)));
    }
}
