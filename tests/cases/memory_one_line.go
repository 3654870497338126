// AC | -m 64
package main

import "fmt"

func main() { fmt.Println(3) }
