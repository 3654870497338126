
# This script, written by `grader export`, lets the functions above judge in the Kattis protocol.
#
# Usage: run INPUT ANSWER FEEDBACK_FOLDER [points=N | unscored]
#
# An output can earn a share of a test's points, from 0 to 1. With `points=N`, its score is that share of N. With
# `unscored`, any share above 0 is accepted. Otherwise only the full share is.

input=$1 answer=$2 feedback=${3%/}
output=$feedback/output.tmp printed=$feedback/printed.tmp message=$feedback/message.tmp
points='' accepts_parts='' share=1
for argument in "$@"; do
    case $argument in
    points=*) points=${argument#points=} accepts_parts=yes ;;
    unscored) accepts_parts=yes ;;
    esac
done

# The status 42 accepts, 43 rejects, and any other is a judge error.
finish() {
    cat "$message" >>"$feedback/judgemessage.txt"
    rm -f "$output" "$printed" "$message"
    exit "$1"
}

first_word() {
    awk 'NF { print $1; exit }' "$1"
}

share_is() {
    awk -v share="$share" "BEGIN { exit !(share == share + 0 && share $1) }"
}

# Takes a protocol and a program's exit status. It sets the share, and returns only if the output is accepted.
read_verdict() {
    # Python and Java exit with 1 after an uncaught exception, which would otherwise mean a wrong answer.
    if [ "$2" = 1 ] && grep -q -e '^Traceback (most recent call last)' -e '^Exception in thread' "$message"; then
        finish 1
    elif [ "$1" = testlib ] && grep -q '^partially correct' "$message"; then
        finish 1
    fi
    case $1:$2 in
    testlib:0) ;;
    testlib:[1248] | kattis:43) finish 43 ;;
    testlib:7) share=$(sed -n 's/.*points  *\([-+.0-9eE]*\).*/\1/p' "$message" | head -n 1) ;;
    cms:0) share=$(first_word "$printed") ;;
    kattis:42)
        for file in "$feedback/score.txt" "$feedback/score_multiplier.txt"; do
            [ ! -f "$file" ] || share=$(first_word "$file")
            rm -f "$file"
        done
        ;;
    *) finish 1 ;;
    esac
    if [ "$share" != 1 ]; then
        share_is '>= 0' && share_is '<= 1' || finish 1
        share_is '> 0' || finish 43
        [ -n "$accepts_parts" ] || share_is '== 1' || finish 43
    fi
}

# After an interactor, the checker reads the report that the interactor wrote.
: >"$output"
case $interactor_protocol in
none) cat >"$output" ;;
kattis) interactor "$input" "$answer" "$feedback/" 2>"$message" ;;
*) interactor "$input" "$output" "$answer" 2>"$message" ;;
esac
status=$?
[ "$interactor_protocol" = none ] || read_verdict "$interactor_protocol" "$status"

if [ "$checker_protocol" != none ] && { [ "$share" = 1 ] || share_is '== 1'; }; then
    case $checker_protocol in
    testlib) checker "$input" "$output" "$answer" </dev/null ;;
    cms) checker "$input" "$answer" "$output" </dev/null ;;
    kattis) checker "$input" "$answer" "$feedback/" <"$output" ;;
    esac >"$printed" 2>"$message"
    read_verdict "$checker_protocol" $?
fi

if [ -n "$points" ]; then
    awk -v share="$share" -v points="$points" 'BEGIN { printf "%.12g\n", share * points }' >"$feedback/score.txt"
fi
finish 42
