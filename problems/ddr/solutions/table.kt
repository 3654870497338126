// The least effort for each (step, left foot, right foot).
const val IMPOSSIBLE = 1_000_000_000

fun effort(from: Int, to: Int): Int = when {
    from == 0 -> 2
    from == to -> 1
    (from + to) % 2 == 0 -> 4
    else -> 3
}

fun main() {
    val steps = readln().trim().split(" ").map { it.toInt() }.dropLast(1)
    val least = Array(steps.size + 1) { Array(5) { IntArray(5) { IMPOSSIBLE } } }
    least[0][0][0] = 0
    for ((index, pad) in steps.withIndex()) {
        val next = least[index + 1]
        for (left in 0..4) for (right in 0..4) {
            val sofar = least[index][left][right]
            if (right != pad) next[pad][right] = minOf(next[pad][right], sofar + effort(left, pad))
            if (left != pad) next[left][pad] = minOf(next[left][pad], sofar + effort(right, pad))
        }
    }
    println(least.last().minOf { row -> row.minOf { it } })
}
