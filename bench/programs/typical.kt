// Adds two numbers the long way, with the library calls that a contest solution has.
import java.util.StringTokenizer

fun main() {
    val tokens = StringTokenizer(System.`in`.bufferedReader().readLine())
    val numbers = LongArray(2) { tokens.nextToken().toLong() }
    val counts = numbers.sorted().groupingBy { it }.eachCount()
    println(counts.entries.sumOf { (number, count) -> number * count })
}
