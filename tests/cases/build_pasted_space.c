// CE | says line 3 has a no-break space (U+00A0)
int main(void) {
 return 0 − 0;
}
